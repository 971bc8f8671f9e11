-- What each row of the tables that exist now states, with the wiki's redirects resolved.
-- revision_id: The revision that made the table as it stands.
-- subject: The subject's IRI.
-- object: The object's IRI, or the text of a literal.
CREATE VIEW facts AS
WITH redirects AS (
    SELECT wiki, page_title AS title, min(redirect) AS target
    FROM stored.pages
    WHERE redirect <> '' AND gone_since IS NULL
    GROUP BY ALL
), routes AS (
    SELECT
        once.wiki, once.title, coalesce(again.target, once.target) AS target,
        concat_ws('|', once.target, again.target) AS hops
    FROM redirects AS once
    LEFT JOIN redirects AS again
        ON again.wiki = once.wiki AND again.title = split_part(once.target, '#', 1)
), stated AS (
    -- Each fact is named on its own, so that a question about one page names only that page's.
    SELECT fact.*, page_title, revision_id
    FROM stored.facts AS fact
    JOIN stored.table_histories USING (wiki, page_id, table_id)
    JOIN stored.table_versions USING (wiki, page_id, table_id)
    WHERE is_current AND valid_to IS NULL
), linked AS (
    SELECT
        stated.*,
        list_transform(
            [
                {link: subject_link, target: of_subject.target, hops: of_subject.hops},
                {link: object_link, target: of_object.target, hops: of_object.hops}
            ],
            lambda own: if(own.link IS NULL, NULL, [
                split_part(coalesce(own.target, own.link), '#', 1),
                regexp_extract(concat_ws('|', own.link, own.hops), '#([^|]*)', 1)
            ])
        ) AS titles_and_sections
    FROM stated
    LEFT JOIN routes AS of_subject
        ON of_subject.wiki = stated.wiki AND of_subject.title = split_part(subject_link, '#', 1)
    LEFT JOIN routes AS of_object
        ON of_object.wiki = stated.wiki AND of_object.title = split_part(object_link, '#', 1)
), escaped AS (
    SELECT
        *,
        list_transform(titles_and_sections, lambda parts: list_transform(
            list_filter(parts, lambda part: part <> ''),
            -- Spaces are put around each character that an IRI cannot hold.
            lambda part: list_transform(
                split(regexp_replace(
                    replace(part, ' ', '_'),
                    '[^\pL\pN\pM\pP\pS]|["#%<>?\[\\\]^`{|}\x{FFF0}-\x{FFFF}]', ' \0 ', 'g'
                ), ' '),
                lambda piece, place: if(place % 2 = 0, url_encode(piece), piece)
            ).array_to_string('')
        ).array_to_string('#')) AS names
    FROM linked
), named AS (
    SELECT
        *,
        list_transform(names, lambda name: namespace || if(
            contains(namespace, '?'), name.replace('&', '%26').replace('+', '%2B'), name
        )) AS iris
    FROM escaped
)
SELECT
    wiki, page_title, table_id, revision_id, row_index, coalesce(iris[1], subject) AS subject,
    relation, coalesce(iris[2], object) AS object, datatype, probability, status, subject_text,
    object_text, subject_column, object_column, page_id
FROM named
WHERE coalesce(iris[1], subject) <> coalesce(iris[2], object)
