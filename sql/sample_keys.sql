-- A few of a wiki's keys to show after a run: the largest of the 1,000 tables that changed last.
WITH latest AS MATERIALIZED (
    SELECT wiki, page_id, table_id, page_title, version_count AS version, load AS changed
    FROM table_histories
    WHERE wiki = $wiki AND is_current
    ORDER BY load DESC, page_id, table_id
    LIMIT 1000
),
standing AS MATERIALIZED (
    SELECT latest.*, schema, section, row_count
    FROM latest JOIN stored.table_versions USING (wiki, page_id, table_id, version)
)
SELECT page_title, section, column_names, key_columns, key_kind, probability
FROM standing JOIN stored.key_predictions USING (wiki, page_id, table_id, schema)
WHERE key_kind IS NOT NULL
ORDER BY changed DESC, row_number() OVER (PARTITION BY page_id ORDER BY row_count DESC, table_id),
    row_count DESC, table_id
LIMIT $count
