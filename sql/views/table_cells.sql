-- Every data cell of every version. Filter it by page_title, table_id or is_current.
-- row_index: The row's position among the data rows, from 0.
-- is_total: Whether the row is a total or footer.
-- key_value: The row's cells in the key columns; null if the table has no key.
-- column_index: The column's position, from 0.
-- column_name: The column's header.
-- links: The pages that it links to.
-- entity: The number that the row keeps through the history, as in row_changes; null for a total.
-- column_id: The number that the column keeps through the history, wherever it moves.
-- items: Its lines or list items, each with its text and, if it leads to one place, its link.
CREATE VIEW table_cells AS
WITH placed AS (
    SELECT
        wiki, page_id, page_title, table_id, version, revision_id, valid_from, valid_to, is_current,
        column_names, column_ids, key_columns, by_row_from,
        generate_subscripts(row_ids, 1) - 1 AS row_index, unnest(row_ids) AS row_id,
        row_index IN total_rows AS is_total, entities[row_index + 1] AS entity,
        if(by_row_from IS NULL, formats, [formats[row_index + 1]]) AS row_formats
    FROM table_versions
    JOIN table_contents USING (wiki, page_id, content_id)
    LEFT JOIN version_entities USING (wiki, page_id, table_id, version)
    LEFT JOIN stored.column_formats USING (wiki, page_id, table_id, content_id)
),
cells AS (
    SELECT
        wiki, page_id, page_title, table_id, version, revision_id, valid_from, valid_to, is_current,
        row_index, is_total, entity,
        list_transform(key_columns, lambda at_: cells[at_ + 1]) AS key_value,
        generate_subscripts(cells, 1) - 1 AS column_index,
        unnest(column_names) AS column_name, unnest(column_ids) AS column_id,
        unnest(cells) AS text, unnest(markup) AS cell,
        CASE
            WHEN by_row_from IS NULL THEN row_formats[column_index + 1]
            WHEN column_index >= by_row_from THEN row_formats[1]
        END AS format
    FROM placed JOIN stored.table_rows USING (wiki, page_id, row_id)
)
SELECT
    wiki, page_title, table_id, version, valid_from, valid_to, is_current,
    row_index, is_total, key_value, column_index, column_name, text,
    coalesce(cell.links, []) AS links, page_id,
    revision_id, entity, column_id, number, unit, date, date_precision,
    coalesce(is_missing, text = '') AS is_missing,
    CASE
        WHEN len(cell.items) > 0 THEN cell.items
        WHEN text = '' THEN []
        ELSE [{
            'text': text,
            'link': if(len(cell.links) = 1, coalesce(cell.anchors[1].link, cell.links[1]), NULL)
        }]
    END AS items
FROM cells LEFT JOIN stored.typed_values USING (wiki, page_id, table_id, format, text)
