-- Columns whose values are keys of another table, among the tables that exist now.
-- column_name: The referring column's header.
-- key_page_title: The page of the table that it refers to.
-- key_name: The header of that table's key.
CREATE VIEW table_joins AS
SELECT
    found.wiki, source.page_title, found.table_id, found."column",
    source.column_names[found."column" + 1] AS column_name,
    target.page_title AS key_page_title, key_table_id, key_column,
    target.key_names[1] AS key_name, containment, shared_values
FROM stored.table_joins AS found
JOIN current_keys AS source ON source.table_id = found.table_id
JOIN current_keys AS target ON target.table_id = found.key_table_id
