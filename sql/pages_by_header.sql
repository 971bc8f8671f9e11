-- The pages that have had a table with each header.
SELECT wiki, column_names, list(DISTINCT page_id) AS page_ids
FROM stored.key_predictions
GROUP BY ALL
