-- Every version of every table, with the key of its schema group.
-- valid_from: When the revision that made this version was saved, in UTC.
-- end_revision_id: The revision that changed or removed it; null while it stands.
-- valid_to: When the version was changed or removed, in UTC; null while it stands.
-- is_current: Whether this is the table as it stands now.
CREATE VIEW table_versions AS
SELECT
    wiki, page_title, table_id, version::BIGINT AS version, version.revision_id,
    epoch_ms(1000 * valid_from) AS valid_from, end_revision_id,
    epoch_ms(1000 * valid_to) AS valid_to, is_current AND version.valid_to IS NULL AS is_current,
    section, line, version.caption, version.kind, header, column_names, column_ids,
    version.row_count, schema,
    key_columns, key_names, key_kind, probability, global_columns, local_columns, model,
    page_id, content_id
FROM stored.table_versions AS version
JOIN stored.table_histories USING (wiki, page_id, table_id)
JOIN stored.key_predictions USING (wiki, page_id, table_id, schema)
JOIN stored.extracted_tables USING (wiki, page_id, content_id)
