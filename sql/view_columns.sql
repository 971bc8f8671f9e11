-- A view's columns with their descriptions.
SELECT column_name, data_type, comment
FROM duckdb_columns()
WHERE schema_name = 'main' AND table_name = ?
ORDER BY column_index
