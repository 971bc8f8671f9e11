-- Each stored table history as it stood on a day, with the list of its versions.
CREATE MACRO histories_as_of(day) AS TABLE
WITH listed AS (
    SELECT
        version.wiki, table_id,
        list(
            struct_pack(
                column_ids, schema, content_id, revision_id, valid_from, end_revision_id, valid_to,
                section, line
            )
            ORDER BY version.version
        ) AS versions
    FROM past.table_versions AS version
    JOIN loads_as_of(day) AS moment
        ON version.wiki = moment.wiki AND version.load <= moment.load
        AND coalesce(version.until > moment.load, true)
    GROUP BY ALL
)
SELECT
    page_id, history.table_id, page_title, is_current, page_is_gone, replaced_by, digest,
    coalesce(versions, []) AS versions, history.wiki, history.load, moment.newest
FROM past.table_histories AS history
JOIN loads_as_of(day) AS moment
    ON history.wiki = moment.wiki AND history.load <= moment.load
    AND coalesce(history.until > moment.load, true)
LEFT JOIN listed ON listed.wiki = history.wiki AND listed.table_id = history.table_id
