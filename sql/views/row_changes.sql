-- What happened to the rows of every data table. Order it by table_id and sequence.
-- schema: The schema group after the change; before it, for a removal.
-- timestamp: When the revision was saved, in UTC.
-- change: row_added, row_removed, cell_changed, column_added, column_removed or column_renamed.
-- is_reverted: Whether a later revision undid the change.
-- column_names: The headers of the schema group, in the order of `cells`.
CREATE VIEW row_changes AS
WITH schemas AS MATERIALIZED (
    -- Found first, so that asking for one page reads only its part of the log.
    SELECT wiki, page_id, page_title, table_id, schema, column_names
    FROM table_histories JOIN stored.key_predictions USING (wiki, page_id, table_id)
)
SELECT
    wiki, page_title, table_id, sequence, revision_id, epoch_ms(1000 * timestamp) AS timestamp,
    change, key_value, column_name, old_value, new_value, cells,
    reverted_by IS NOT NULL AS is_reverted, reverted_by, is_revert, comment,
    entity, column_id, column_ids, column_names, schema, page_id
FROM stored.row_changes JOIN schemas USING (wiki, page_id, table_id, schema)
WHERE change <> 'row_reread'
