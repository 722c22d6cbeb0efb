SELECT *
FROM read_parquet(
  [{{ paths | lits }}],
  union_by_name = true,
  hive_partitioning = {% if has_key_folders %}true{% else %}false{% endif %}

)
