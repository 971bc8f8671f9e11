-- The columns of current_keys for the tables that existed on a day, as they were predicted then:
-- `FROM keys_as_of('2026-12-01')`.
-- section: The heading above the table.
-- caption: The table's caption.
-- kind: data, layout, infobox or navigation. Only data tables have keys.
-- row_count: The number of data rows.
-- revision_id: The revision that made the table as it is.
CREATE MACRO keys_as_of(day) AS TABLE
WITH last_complete AS (
    SELECT wiki, moment.load, max(date) AS date
    FROM stored.loads JOIN loads_as_of(day) AS moment USING (wiki)
    WHERE complete AND date <= day::DATE AND loads.load <= moment.load
    GROUP BY ALL
),
gone AS (
    SELECT wiki, page_id
    FROM stored.pages JOIN last_complete USING (wiki)
    WHERE pages.load <= last_complete.load
    GROUP BY ALL
    HAVING max(last_seen) < max(last_complete.date)
),
standing AS (
    SELECT
        * EXCLUDE (versions),
        list_filter(
            versions,
            lambda v: v.valid_from <= newest AND coalesce(v.valid_to > newest, true)
        )[1] AS version
    FROM histories_as_of(day) ANTI JOIN gone USING (wiki, page_id)
)
SELECT
    standing.wiki, standing.page_title, standing.table_id,
    version.section, content.caption, content.kind, content.row_count, column_names,
    key_columns, key_names, key_kind, probability,
    global_columns, global_probability, local_columns, local_probability,
    uncertainty, model, standing.page_id, prediction.schema, version.revision_id
FROM standing
JOIN stored.key_predictions AS prediction
    ON (prediction.table_id, prediction.load, prediction.schema)
    = (standing.table_id, standing.load, version.schema)
JOIN table_contents AS content
    ON (content.wiki, content.page_id, content.content_id)
    = (standing.wiki, standing.page_id, version.content_id)
