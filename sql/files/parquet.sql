{% macro read_files(paths, key_folders) %}
read_parquet(
  [{{ paths | lits }}],
  union_by_name = true,
  hive_partitioning = {% if key_folders %}true{% else %}false{% endif %}
)
{% endmacro %}
