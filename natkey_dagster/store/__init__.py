"""What a home holds: the catalogue of datasets, Parquet files, MLflow and DuckDB."""
