-- Revisions and tables that were set aside because they pass a limit.
CREATE VIEW rejected AS
SELECT DISTINCT wiki, page_id, page_title, revision_id, line, reason
FROM stored.rejected
