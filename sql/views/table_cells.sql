-- Every data cell of every version. Filter it by page_title, table_id or is_current.
-- row_index: The row's position among the data rows, from 0.
-- is_total: Whether the row is a total or footer.
-- key_value: The row's cells in the key columns; null if the table has no key.
-- column_index: The column's position, from 0.
-- column_name: The column's header.
-- text: The cell's visible text.
-- links: The pages that it links to.
CREATE VIEW table_cells AS
WITH placed AS (
    SELECT
        wiki, page_id, page_title, table_id, version, valid_from, valid_to, is_current,
        column_names, key_columns, total_rows,
        generate_subscripts(row_ids, 1) - 1 AS row_index, unnest(row_ids) AS row_id
    FROM table_versions JOIN table_contents USING (wiki, page_id, content_id)
)
SELECT
    wiki, page_title, table_id, version, valid_from, valid_to, is_current,
    row_index, row_index IN total_rows AS is_total,
    list_transform(key_columns, lambda at_: cells[at_ + 1]) AS key_value,
    generate_subscripts(cells, 1) - 1 AS column_index,
    unnest(column_names) AS column_name,
    unnest(cells) AS text,
    unnest(list_transform(markup, lambda cell: coalesce(cell.links, []))) AS links,
    page_id
FROM placed JOIN stored.table_rows USING (wiki, page_id, row_id)
