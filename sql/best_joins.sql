-- For each column that refers to other tables, the three keys that contain most of it.
-- $page_ids, unless null, are the only pages that may be referred to.
SELECT
    table_id, "column", key_table_id, key_page_title, key_page_id, key_section, key_caption,
    key_name, containment
FROM table_joins
WHERE wiki = $wiki AND coalesce(key_page_id IN $page_ids::BIGINT[], true)
QUALIFY 3 >= row_number() OVER (
    PARTITION BY table_id, "column" ORDER BY containment DESC, key_table_id
)
ORDER BY table_id, "column", containment DESC, key_table_id
