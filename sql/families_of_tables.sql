-- The family of each table that has others of its sort, on $page_ids unless that is null.
WITH members AS MATERIALIZED (
    SELECT table_id, family_id, count(*) OVER (PARTITION BY family_id) AS tables
    FROM family_tables
    WHERE wiki = $wiki AND coalesce(page_id IN $page_ids::BIGINT[], true)
)
SELECT table_id, family_id, name, column_names, tables
FROM members JOIN table_families USING (family_id)
WHERE tables > 1
