CREATE OR REPLACE VIEW {{ view | ident }} AS
SELECT * FROM read_parquet({{ path | lit }}, hive_partitioning = false);

DESCRIBE {{ view | ident }}
