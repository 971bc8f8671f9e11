-- For each wiki, the load that shows how it stood on a day, and the newest revision known by then.
-- That is the last load of the last dump date up to the day. For the wiki's latest date it is the
-- last load of all, since an earlier date may have been run late.
CREATE MACRO loads_as_of(day) AS TABLE
SELECT
    wiki,
    CASE
        WHEN bool_and(is_past) THEN max(load)
        ELSE arg_max(load, (date, load)) FILTER (is_past)
    END AS load,
    max(newest) FILTER (is_past) AS newest
FROM (SELECT *, date <= day::DATE AS is_past FROM stored.loads)
GROUP BY wiki
HAVING bool_or(is_past)
