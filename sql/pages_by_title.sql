-- The pages whose titles are most like $title, the closest first.
SELECT wiki, page_id, page_title
FROM pages
WHERE wiki = coalesce($wiki, wiki)
    AND jaro_winkler_similarity(lower(page_title), lower($title)) > 0.85
QUALIFY dense_rank() OVER (
    ORDER BY jaro_winkler_similarity(lower(page_title), lower($title)) DESC
) <= 3
ORDER BY jaro_winkler_similarity(lower(page_title), lower($title)) DESC, wiki, page_id
