-- Each subject's distinct facts, and the revisions that state them.
SELECT
    subject,
    list(DISTINCT revision_id ORDER BY revision_id) AS revisions,
    min(subject_text) AS name,
    bool_or(regexp_matches(subject, '#' || table_id || '/[^:]*$')) AS is_row,
    list(DISTINCT [relation, object, datatype] ORDER BY [relation, object, datatype]) AS facts
FROM facts
WHERE wiki = $wiki AND probability >= $min_probability AND ($pages IS NULL OR page_id IN $pages)
GROUP BY subject
ORDER BY subject
