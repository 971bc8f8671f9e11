-- The columns of current_keys for the tables that existed on a day, as they were predicted then:
-- `FROM keys_as_of('2026-12-01')`.
-- revision_id: The revision that made the table as it is.
CREATE MACRO keys_as_of(day) AS TABLE
WITH page AS MATERIALIZED (
    -- Found first, so that asking for one page reads only its part of the other files.
    SELECT wiki, page_id, page_title, moment.load AS at_load, newest
    FROM past.pages JOIN loads_as_of(day) AS moment USING (wiki)
    WHERE pages.load <= at_load AND coalesce(until > at_load, true)
        AND coalesce(gone_since > day::DATE, true)
),
standing AS (
    SELECT page.*, table_id, schema, section, caption, kind, row_count, revision_id
    FROM page JOIN past.table_versions USING (wiki, page_id)
    WHERE load <= at_load AND coalesce(until > at_load, true)
        AND valid_from <= newest AND coalesce(valid_to > newest, true)
)
SELECT
    wiki, page_title, table_id, section, caption, kind, row_count, column_names,
    key_columns, key_names, key_kind, probability,
    global_columns, global_probability, local_columns, local_probability,
    uncertainty, model, page_id, schema, revision_id, orientation, key_row
FROM standing JOIN past.key_predictions USING (wiki, page_id, table_id, schema)
WHERE load <= at_load AND coalesce(until > at_load, true)
