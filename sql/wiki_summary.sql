-- How much the warehouse holds of each wiki.
WITH dates AS (SELECT wiki, max(date) AS date FROM partitions GROUP BY wiki),
page_counts AS (SELECT wiki, count(*) AS pages FROM pages WHERE NOT is_gone GROUP BY wiki),
history_counts AS (
    SELECT
        wiki, count(*) AS histories, sum(version_count) AS versions,
        count(*) FILTER (is_current) AS tables, count(key_kind) FILTER (is_current) AS keyed_tables
    FROM table_histories JOIN stored.key_predictions USING (wiki, page_id, table_id)
    WHERE is_newest
    GROUP BY wiki
),
rejections AS (SELECT wiki, count(*) AS rejected FROM rejected GROUP BY wiki)
SELECT wiki, date, coalesce(COLUMNS(* EXCLUDE (wiki, date)), 0)
FROM dates
LEFT JOIN page_counts USING (wiki)
LEFT JOIN history_counts USING (wiki)
LEFT JOIN rejections USING (wiki)
ORDER BY wiki
