-- What each row of the tables that exist now states, with the wiki's redirects resolved.
-- revision_id: The revision that made the table as it stands.
-- subject: The subject's IRI.
-- object: The object's IRI, or the text of a literal.
CREATE VIEW facts AS
WITH redirects AS (
    SELECT wiki, page_title AS title, min(redirect) AS target
    FROM stored.pages
    WHERE redirect IS NOT NULL AND gone_since IS NULL
    GROUP BY ALL
), links AS (
    SELECT DISTINCT wiki, namespace, unnest([subject_link, object_link]) AS link FROM stored.facts
), resolved AS (
    SELECT
        links.wiki, namespace, link,
        split_part(coalesce(again.target, once.target, link), '#', 1) AS title,
        regexp_extract(concat_ws('|', link, once.target, again.target), '#([^|]*)', 1) AS section
    FROM links
    LEFT JOIN redirects AS once ON once.wiki = links.wiki AND once.title = split_part(link, '#', 1)
    LEFT JOIN redirects AS again
        ON again.wiki = once.wiki AND again.title = split_part(once.target, '#', 1)
), entities AS (
    SELECT
        wiki, link,
        namespace || list_transform(
            list_filter([title, section], lambda part: part <> ''),
            lambda part: list_transform(
                split(replace(part, ' ', '_'), ''),
                lambda letter: if(
                    regexp_matches(letter, '[\pL\pN\pM\pP\pS]')
                    AND NOT regexp_matches(letter, '["#%<>?\[\\\]^`{|}\x{FFF0}-\x{FFFF}]')
                    AND NOT (contains(namespace, '?') AND letter IN ('&', '+')),
                    letter,
                    url_encode(letter)
                )
            ).array_to_string('')
        ).array_to_string('#') AS iri
    FROM resolved
), named AS (
    SELECT
        fact.* REPLACE (
            coalesce(of_subject.iri, subject) AS subject, coalesce(of_object.iri, object) AS object
        )
    FROM stored.facts AS fact
    LEFT JOIN entities AS of_subject
        ON of_subject.wiki = fact.wiki AND of_subject.link = subject_link
    LEFT JOIN entities AS of_object ON of_object.wiki = fact.wiki AND of_object.link = object_link
)
SELECT
    wiki, page_title, table_id, revision_id, row_index, subject, relation, object, datatype,
    probability, status, subject_text, object_text, subject_column, object_column, page_id
FROM named
JOIN stored.table_histories USING (wiki, page_id, table_id)
JOIN stored.table_versions USING (wiki, page_id, table_id)
WHERE is_current AND valid_to IS NULL AND subject <> object
