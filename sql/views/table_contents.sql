-- Each distinct table text of a page, parsed. Versions refer to it by content_id.
CREATE VIEW table_contents AS
SELECT
    wiki, page_id, content_id, kind, caption, header, row_count, row_ids, total_rows,
    text_before, text_after
FROM stored.extracted_tables
