-- Every revision of an article that was read, with its edit summary.
-- timestamp: When the revision was saved, in UTC.
CREATE VIEW revisions AS
SELECT
    wiki, page_title, revision_id, epoch_ms(1000 * min(revision.timestamp)) AS timestamp,
    max(comment) AS comment, page_id
FROM stored.revisions AS revision JOIN pages USING (wiki, page_id)
GROUP BY wiki, page_id, page_title, revision_id
