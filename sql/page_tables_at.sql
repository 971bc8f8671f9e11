-- The tables of one page as they stood at $moment, in page order.
WITH standing AS (
    SELECT version.*, row_ids, total_rows
    FROM table_versions AS version JOIN table_contents USING (wiki, page_id, content_id)
    WHERE wiki = $wiki AND page_id = $page_id
        AND valid_from <= $moment AND coalesce(valid_to > $moment, true)
),
placed AS (
    SELECT table_id, generate_subscripts(row_ids, 1) AS position, unnest(row_ids) AS row_id
    FROM standing
),
page_rows AS (
    SELECT row_id, cells FROM stored.table_rows WHERE wiki = $wiki AND page_id = $page_id
),
grids AS (
    SELECT table_id, list(cells ORDER BY position) AS rows
    FROM placed JOIN page_rows USING (row_id)
    GROUP BY table_id
)
SELECT
    table_id AS id, wiki, page_title, section, caption, line, revision_id, valid_from, valid_to,
    kind, header, coalesce(rows, []) AS rows, total_rows, column_names, column_ids,
    key_columns, key_names, key_kind
FROM standing LEFT JOIN grids USING (table_id)
ORDER BY line, table_id
