-- The current tables of a table's family. One that is not current is placed by its $layout.
WITH layouts AS MATERIALIZED (FROM family_layouts WHERE wiki = $wiki),
own AS (
    SELECT coalesce(min(layout), $layout) AS layout
    FROM stored.table_families
    WHERE table_id = $table_id
)
SELECT page_id, table_id
FROM stored.table_families JOIN layouts USING (wiki, layout)
WHERE family_id = (SELECT family_id FROM layouts JOIN own USING (layout))
