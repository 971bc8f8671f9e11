-- What was set aside: revisions and tables that pass a limit, and those on which a stage failed.
-- revision_id: The revision; null for a failure.
CREATE VIEW rejected AS
WITH aside AS (
    SELECT wiki, page_id, revision_id, line, reason FROM stored.rejected
    UNION ALL
    SELECT
        wiki, page_id, NULL, NULL,
        stage || ' failed on ' || coalesce(table_id, 'the page') || ': ' || reason
    FROM stored.failures
)
SELECT wiki, page_id, page_title, revision_id, line, reason
FROM aside JOIN pages USING (wiki, page_id)
