-- The existing data tables whose label would help most, and one of each page and header: the rest
-- would teach the same. Asking for $page_ids gives all their tables, labelled or not.
SELECT table_id, uncertainty
FROM current_keys
WHERE kind = 'data' AND row_count > 0 AND wiki = $wiki
    AND coalesce(page_id IN $page_ids::BIGINT[], model <> 'label')
QUALIFY $page_ids IS NOT NULL OR 1 = row_number() OVER (
    PARTITION BY wiki, page_id, column_names ORDER BY uncertainty DESC, table_id
)
ORDER BY uncertainty DESC, table_id
LIMIT $count
