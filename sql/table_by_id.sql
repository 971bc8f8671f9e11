-- The table that has or had $table_id.
SELECT wiki, page_id, coalesce(replaced_by, table_id) AS table_id
FROM stored.table_histories
WHERE table_id = $table_id
