-- A few of a wiki's keys to show after a run, the largest of the tables that changed last.
SELECT page_title, section, column_names, key_columns, key_kind, probability
FROM current_keys JOIN (SELECT table_id, load FROM table_histories) USING (table_id)
WHERE wiki = $wiki AND key_kind IS NOT NULL
ORDER BY load DESC, row_number() OVER (PARTITION BY page_id ORDER BY row_count DESC, table_id),
    row_count DESC, table_id
LIMIT $count
