COPY ({{ query }}) TO {{ path | lit }} (FORMAT parquet)
