-- Every column of every version.
-- column_index: The column's position, from 0.
-- column_id: The number that the column keeps through the history, wherever it moves.
-- column_name: Its header; the rows of a deep header are joined by " / ".
-- is_key: Whether it is part of the key.
CREATE VIEW table_columns AS
SELECT
    wiki, page_title, table_id, version, valid_from, valid_to, is_current,
    generate_subscripts(column_names, 1) - 1 AS column_index,
    unnest(column_ids) AS column_id,
    unnest(column_names) AS column_name,
    unnest(list_transform(column_names, lambda name, at_: coalesce(at_ - 1 IN key_columns, false)))
        AS is_key,
    page_id
FROM table_versions
