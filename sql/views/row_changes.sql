-- What happened to the rows of every data table. Order it by table_id and sequence.
-- timestamp: When the revision was saved, in UTC.
-- change: row_added, row_removed, cell_changed, column_added, column_removed or column_renamed.
-- is_reverted: Whether a later revision undid the change.
-- column_names: The headers of the schema group, in the order of `cells`.
CREATE VIEW row_changes AS
SELECT
    wiki, page_title, table_id, sequence, revision_id, epoch_ms(1000 * timestamp) AS timestamp,
    change, key_value, column_name, old_value, new_value, cells,
    reverted_by IS NOT NULL AS is_reverted, reverted_by, is_revert, comment,
    entity, column_id, column_ids, column_names, schema, page_id
FROM stored.row_changes
JOIN table_histories USING (wiki, page_id, table_id)
JOIN stored.key_predictions USING (wiki, page_id, table_id, schema)
WHERE change <> 'row_reread'
