-- A few of a wiki's keys to show after a run, from its largest tables.
SELECT page_title, section, column_names, key_columns, key_kind, probability
FROM current_keys
WHERE wiki = $wiki AND key_kind IS NOT NULL
ORDER BY row_number() OVER (PARTITION BY page_id ORDER BY row_count DESC, table_id),
    row_count DESC, table_id
LIMIT $count
