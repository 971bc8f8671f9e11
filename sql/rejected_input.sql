-- The newest of what was set aside.
SELECT page_title, reason, wiki, page_id, revision_id, line, count(*) OVER () AS total
FROM rejected
ORDER BY revision_id DESC NULLS FIRST, wiki, page_id
LIMIT $count
