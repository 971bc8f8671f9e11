-- The sorts of table that a wiki has, largest first. `natkey collect FAMILY_ID` gives one's rows.
-- name: The commonest heading above its tables.
-- table_count: How many current tables it has.
-- page_count: On how many pages they stand.
-- row_count: How many rows they have, totals included.
-- column_names: The columns of its commonest layout.
CREATE VIEW table_families AS
WITH headings AS (
    SELECT
        wiki, family_id, coalesce(nullif(section, ''), page_title) AS heading, page_id, row_count,
        count(*) OVER (PARTITION BY wiki, family_id, heading) AS uses
    FROM family_tables
),
families AS (
    SELECT
        wiki, family_id, first(heading ORDER BY uses DESC, heading) AS name,
        count(*) AS table_count, count(DISTINCT page_id) AS page_count,
        sum(row_count)::BIGINT AS row_count
    FROM headings
    GROUP BY wiki, family_id
)
SELECT families.*, column_names
FROM families JOIN stored.table_families AS first_table ON first_table.table_id = family_id
ORDER BY table_count DESC, row_count DESC, family_id
