-- Each published dump date of each wiki.
-- files: How many files were read for it.
-- newest_revision: When the newest revision in them was saved, in UTC.
CREATE VIEW partitions AS
SELECT
    wiki, date, len(list_distinct(flatten(list(fingerprints)))) AS files,
    bool_or(complete) AS complete,
    epoch_ms(1000 * max(newest)) AS newest_revision
FROM stored.loads
GROUP BY wiki, date
