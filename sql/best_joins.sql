-- For each column that refers to other tables, the three keys that contain most of it.
-- $page_ids, unless null, are the only pages that may be referred to.
SELECT
    found.table_id, "column", key_table_id, key_page_title, target.page_id AS key_page_id,
    target.section AS key_section, target.caption AS key_caption, key_name, containment
FROM (SELECT * FROM table_joins WHERE wiki = $wiki) AS found
JOIN current_keys AS target ON target.table_id = key_table_id
WHERE coalesce(target.page_id IN $page_ids::BIGINT[], true)
QUALIFY 3 >= row_number() OVER (
    PARTITION BY found.table_id, "column" ORDER BY containment DESC, key_table_id
)
ORDER BY found.table_id, "column", containment DESC, key_table_id
