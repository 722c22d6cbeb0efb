SELECT *
FROM read_json(
  {{ path | lit }},
  records = true,
  hive_partitioning = false,
  compression = 'uncompressed',
  columns = {
  {% for key in keys %}
    {{ key | lit }}: 'VARCHAR'{{ comma(loop) }}
  {% endfor %}
  }
)
