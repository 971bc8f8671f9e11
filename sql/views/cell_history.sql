-- One row for each entity, column and value, with the time for which the value stood. Filter it by
-- page_title or table_id, and order it by valid_from.
-- key_value: The entity's latest key, so that one name finds all of its history.
-- column_name: The column's latest header in this entity's history.
-- valid_from: When the cell got this value, in UTC.
-- valid_to: When it was changed or its row was removed; null while it stands.
-- is_current: Whether the cell has this value now.
-- revision_id: The revision that gave it this value.
-- is_reverted: Whether a later revision undid that one.
CREATE VIEW cell_history AS
WITH cells AS (
    SELECT
        wiki, page_id, page_title, table_id, entity, column_id, version, revision_id,
        valid_from, valid_to, is_current, key_value, column_name,
        text, number, unit, date, date_precision, is_missing,
        (valid_from, version - 1, text, number, unit, date)
            IS DISTINCT FROM lag((valid_to, version, text, number, unit, date)) OVER cell AS is_new
    FROM table_cells
    WHERE entity IS NOT NULL
    WINDOW cell AS (PARTITION BY wiki, page_id, page_title, table_id, entity, column_id ORDER BY version)
),
numbered AS (
    SELECT *, max(if(is_new, version, 0)) OVER cell AS since
    FROM cells
    WINDOW cell AS (PARTITION BY wiki, page_id, page_title, table_id, entity, column_id ORDER BY version)
),
spans AS (
    SELECT
        wiki, page_id, page_title, table_id, entity, column_id, since,
        text, number, unit, date, date_precision, is_missing,
        arg_min(revision_id, version) AS revision_id, min(valid_from) AS valid_from,
        arg_max_null(valid_to, version) AS valid_to, bool_or(is_current) AS is_current,
        arg_max(key_value, version) AS key_value, arg_max(column_name, version) AS column_name,
        max(version) AS until
    FROM numbered
    GROUP BY ALL
),
reverted AS (
    SELECT DISTINCT wiki, page_id, table_id, revision_id, true AS is_reverted
    FROM stored.row_changes
    WHERE reverted_by IS NOT NULL
)
SELECT
    wiki, page_title, table_id, entity,
    arg_max(key_value, until) OVER (PARTITION BY wiki, page_id, page_title, table_id, entity) AS key_value,
    column_id,
    arg_max(column_name, until) OVER (PARTITION BY wiki, page_id, page_title, table_id, entity, column_id) AS column_name,
    valid_from, valid_to, is_current, text, number, unit, date, date_precision, is_missing,
    revision_id, coalesce(is_reverted, false) AS is_reverted, page_id
FROM spans LEFT JOIN reverted USING (wiki, page_id, table_id, revision_id)
