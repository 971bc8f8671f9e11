-- The row changes of one page, with where each table last stood. Without $reverted, edits that were
-- undone and the reverts that undid them are left out.
WITH place AS (
    SELECT DISTINCT ON (table_id) table_id, section, caption, line
    FROM table_versions
    WHERE wiki = $wiki AND page_id = $page_id
    ORDER BY version DESC
)
SELECT
    wiki, page_title, table_id, section, caption,
    row_changes.* EXCLUDE (wiki, page_title, table_id, page_id)
FROM row_changes JOIN place USING (table_id)
WHERE wiki = $wiki AND page_id = $page_id AND ($reverted OR NOT (is_reverted OR is_revert))
ORDER BY line, table_id, sequence
