-- The ids that the table $table_id had before backdated revisions moved its start.
SELECT table_id FROM table_ids WHERE current_table_id = $table_id AND table_id <> $table_id
