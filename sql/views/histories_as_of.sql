-- Each stored table history as it stood on a day.
CREATE MACRO histories_as_of(day) AS TABLE
SELECT history.*, moment.newest
FROM stored.table_histories AS history
JOIN loads_as_of(day) AS moment ON history.wiki = moment.wiki AND history.load <= moment.load
QUALIFY history.load = max(history.load) OVER (PARTITION BY history.wiki, page_id, table_id)
