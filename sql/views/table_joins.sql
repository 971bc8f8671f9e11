-- Columns whose values are keys of another table, among the tables that exist now.
-- page_title: The page of the table that refers.
-- section: The heading above that table.
-- caption: Its caption.
-- column_name: The referring column's header.
-- key_page_title: The page of the table that it refers to.
-- key_section: The heading above that table.
-- key_caption: Its caption.
-- key_name: The header of its key.
CREATE VIEW table_joins AS
SELECT
    found.wiki, source.page_title, source.section, source.caption, found.table_id, found."column",
    source.column_names[found."column" + 1] AS column_name,
    target.page_title AS key_page_title, target.section AS key_section,
    target.caption AS key_caption, key_table_id, key_column, target.key_names[1] AS key_name,
    containment, shared_values, found.page_id, key_page_id
FROM stored.table_joins AS found
JOIN current_keys AS source USING (wiki, page_id, table_id)
JOIN current_keys AS target
    ON target.wiki = found.wiki AND target.page_id = key_page_id AND target.table_id = key_table_id
