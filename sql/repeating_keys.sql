-- The current tables whose key repeats in the most rows.
SELECT page_title, key_names, repeated_rows, wiki, page_id, table_id, count(*) OVER () AS total
FROM stored.key_predictions JOIN stored.table_histories USING (wiki, page_id, table_id)
WHERE repeated_rows > 0 AND is_newest AND is_current
ORDER BY repeated_rows DESC, table_id
LIMIT $count
