-- Every table id ever published, and the id that its table has now. They differ only where
-- backdated revisions moved the start of a history.
-- current_table_id: The id to use now.
CREATE VIEW table_ids AS
SELECT wiki, table_id, coalesce(replaced_by, table_id) AS current_table_id
FROM stored.table_histories
