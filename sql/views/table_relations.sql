-- Knowledge-graph relations between the columns of the tables that exist now.
-- subject_name: The subject column's header.
-- object_name: The object column's header.
CREATE VIEW table_relations AS
SELECT
    wiki, page_title, table_id,
    subject, column_names[subject + 1] AS subject_name,
    object, column_names[object + 1] AS object_name,
    relation, found.probability, found.model
FROM stored.relation_predictions AS found
JOIN table_histories USING (wiki, page_id, table_id)
JOIN stored.key_predictions USING (wiki, page_id, table_id, schema)
WHERE is_current AND is_newest
