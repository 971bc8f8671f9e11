-- Every version of every table, with the key of its schema group.
-- version: The version's number in its history, from 1.
-- revision_id: The revision that made this version.
-- valid_from: When that was saved, in UTC.
-- end_revision_id: The revision that changed or removed it; null while it stands.
-- valid_to: When that was saved.
-- is_current: Whether this is the table as it stands now.
-- section: The heading above the table.
-- line: Where the table opens in the revision's wikitext, from 1.
-- column_ids: For each column, a number that it keeps through the history.
CREATE VIEW table_versions AS
WITH version AS (
    SELECT
        wiki, page_id, page_title, table_id, load, is_current,
        generate_subscripts(versions, 1) AS version,
        unnest(versions, recursive := true)
    FROM histories_as_of('infinity')
)
SELECT
    wiki, page_title, table_id, version, revision_id,
    epoch_ms(1000 * valid_from) AS valid_from, end_revision_id,
    epoch_ms(1000 * valid_to) AS valid_to, is_current AND version.valid_to IS NULL AS is_current,
    section, line, caption, kind, header, column_names, column_ids, row_count, schema,
    key_columns, key_names, key_kind, probability, global_columns, local_columns, model,
    page_id, content_id
FROM version
JOIN stored.key_predictions USING (wiki, page_id, table_id, load, schema)
JOIN table_contents USING (wiki, page_id, content_id)
