-- One row for each table that ever stood on a page.
-- version_count: How many versions it has had.
-- created: When it first appeared, in UTC.
-- load: The load that last changed it. Stored rows about the table are current if they have it.
CREATE VIEW table_histories AS
SELECT
    wiki, page_title, table_id, is_current, page_is_gone, len(versions) AS version_count,
    epoch_ms(1000 * versions[1].valid_from) AS created, page_id, load
FROM histories_as_of('infinity')
WHERE replaced_by IS NULL
