-- One row for each table that exists at its wiki's latest date, with its natural key.
-- The key's columns are null where the table has none.
CREATE VIEW current_keys AS
SELECT * FROM keys_as_of('infinity')
