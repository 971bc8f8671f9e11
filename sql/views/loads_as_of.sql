-- For each wiki, the load that shows how it stood on a day, and the newest revision known by then.
-- That is the last load made before any later date was run. If the day's own dump date was first
-- run after a later one, it is that date's last load.
CREATE MACRO loads_as_of(day) AS TABLE
WITH reaching AS (
    SELECT *, max(date) OVER (PARTITION BY wiki ORDER BY load) AS reached FROM stored.loads
),
past AS (
    SELECT
        *, reached <= day::DATE AS is_timely,
        min(reached) OVER (PARTITION BY wiki, date) > date AND len(files) > 0 AS is_late
    FROM reaching
    WHERE date <= day::DATE
)
SELECT
    wiki,
    greatest(max(load) FILTER (is_timely), arg_max(if(is_late, load, 0), (date, load))) AS load,
    max(newest) AS newest
FROM past
GROUP BY wiki
