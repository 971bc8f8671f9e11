-- The family of each current data table that has a header and rows.
CREATE VIEW family_tables AS
SELECT wiki, family_id, page_title, table_id, section, row_count, page_id
FROM stored.table_families
JOIN family_layouts USING (wiki, layout)
JOIN stored.table_histories USING (wiki, page_id, table_id)
JOIN stored.table_versions USING (wiki, page_id, table_id)
WHERE version = version_count
