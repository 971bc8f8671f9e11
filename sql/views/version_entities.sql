-- Which entity each row is, in every version of every table that has a log in row_changes.
CREATE VIEW version_entities AS
SELECT wiki, page_id, table_id, version::BIGINT AS version, entities
FROM stored.version_entities
