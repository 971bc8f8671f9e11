-- The columns of current_keys for the tables that existed on a day, as they were predicted then:
-- `FROM keys_as_of('2026-12-01')`.
-- revision_id: The revision that made the table as it is.
CREATE MACRO keys_as_of(day) AS TABLE
WITH moment AS MATERIALIZED (
    SELECT wiki, load AS at_load, newest FROM loads_as_of(day)
),
page AS (
    SELECT wiki, page_id, page_title
    FROM past.pages JOIN moment USING (wiki)
    WHERE load <= at_load AND coalesce(until > at_load, true)
        AND coalesce(gone_since > day::DATE, true)
),
standing AS (
    SELECT wiki, page_id, table_id, schema, section, caption, kind, row_count, revision_id
    FROM past.table_versions JOIN moment USING (wiki)
    WHERE load <= at_load AND coalesce(until > at_load, true)
        AND valid_from <= newest AND coalesce(valid_to > newest, true)
),
predicted AS (
    SELECT prediction.*
    FROM past.key_predictions AS prediction JOIN moment USING (wiki)
    WHERE load <= at_load AND coalesce(until > at_load, true)
)
SELECT
    wiki, page_title, table_id, section, caption, kind, row_count, column_names,
    key_columns, key_names, key_kind, probability,
    global_columns, global_probability, local_columns, local_probability,
    uncertainty, model, page_id, schema, revision_id, orientation, key_row
FROM page JOIN standing USING (wiki, page_id) JOIN predicted USING (wiki, page_id, table_id, schema)
