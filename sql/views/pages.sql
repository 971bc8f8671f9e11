-- Every article seen, under its latest title.
-- is_gone: Whether the page has left the wiki's articles.
CREATE VIEW pages AS
SELECT wiki, page_id, page_title, last_seen, gone_since IS NOT NULL AS is_gone, redirect
FROM stored.pages
