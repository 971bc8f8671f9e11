-- A newly arrived revision id that stands for two different revisions.
SELECT revision_id, list_sort(list(DISTINCT page_id))
FROM revisions
WHERE revision_id IN (
    SELECT revision_id
    FROM revisions SEMI JOIN arrived USING (revision_id)
    GROUP BY revision_id
    HAVING min(checksum) <> max(checksum) OR min(timestamp) <> max(timestamp)
    ORDER BY revision_id
    LIMIT 1
)
GROUP BY revision_id
