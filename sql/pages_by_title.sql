-- The pages whose titles are most like $title, the closest first. Case and underscores do not count.
-- A page that is gone yields to the one that took its title.
SELECT
    wiki, page_id, page_title,
    jaro_winkler_similarity(lower(replace(page_title, '_', ' ')), lower($title)) AS likeness
FROM pages
WHERE wiki = coalesce($wiki, wiki) AND likeness > 0.85
QUALIFY dense_rank() OVER (ORDER BY likeness DESC) <= 3
    AND is_gone = bool_and(is_gone) OVER (PARTITION BY wiki, page_title)
ORDER BY likeness DESC, wiki, page_id
