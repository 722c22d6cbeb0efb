SELECT DISTINCT value FROM parquet_kv_metadata([{{ paths | lits }}]) WHERE key = 'ARROW:schema'
