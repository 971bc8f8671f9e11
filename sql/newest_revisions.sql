-- When each wiki's newest revision was saved, in seconds since 1970.
SELECT wiki, coalesce(epoch(max(newest_revision))::BIGINT, 0) AS "time"
FROM partitions
GROUP BY wiki
