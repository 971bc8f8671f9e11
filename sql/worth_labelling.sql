-- The existing data tables whose label would settle the most. A label carries to all tables with
-- the same headers, so a table is worth their summed uncertainty, and one of them is offered: one
-- with enough rows to show what is unique. Asking for $page_ids gives all their tables instead.
WITH tables AS (
    SELECT *,
        if(array_to_string(column_names, '') = '', [table_id], list_sort(column_names)) AS header
    FROM current_keys
    WHERE kind = 'data' AND row_count > 0 AND wiki = $wiki
),
weighed AS (
    SELECT *, bool_or(model = 'label') OVER alike AS is_settled,
        sum(uncertainty) OVER alike AS shared_uncertainty
    FROM tables
    WINDOW alike AS (PARTITION BY header)
)
SELECT
    table_id, row_count > 1 AS has_rows,
    round(if(is_settled, uncertainty, shared_uncertainty), 4) AS worth
FROM weighed
WHERE coalesce(page_id IN $page_ids::BIGINT[], model <> 'label')
QUALIFY $page_ids IS NOT NULL OR 1 = row_number() OVER (
    PARTITION BY header ORDER BY least(row_count, 5) DESC, uncertainty DESC, table_id
)
ORDER BY has_rows DESC, worth DESC, table_id
LIMIT $count
