-- What is published for each schema group of the tables in $table_ids.
SELECT
    wiki, page_id, table_id, schema, column_names, global_columns, local_columns,
    model = 'label' AS is_label
FROM stored.key_predictions JOIN table_histories USING (wiki, page_id, table_id)
WHERE table_id IN $table_ids::VARCHAR[]
