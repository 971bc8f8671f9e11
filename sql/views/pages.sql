-- Every article seen, under its latest title.
CREATE VIEW pages AS
SELECT DISTINCT ON (wiki, page_id) wiki, page_id, page_title, last_seen, is_gone
FROM stored.pages
ORDER BY load DESC
