-- One row for each table that ever stood on a page.
-- version_count: How many versions it has had.
-- created: When it first appeared, in UTC.
-- load: The load that last changed it.
CREATE VIEW table_histories AS
SELECT
    wiki, page_title, table_id, is_current, page_is_gone, version_count::BIGINT AS version_count,
    epoch_ms(1000 * created) AS created, page_id, load
FROM stored.table_histories
WHERE replaced_by IS NULL
