{# Slower than read_json.sql, but it tells keys apart by case. #}
SELECT
{% for pointer in pointers %}
  cells[{{ loop.index }}]{{ comma(loop) }}
{% endfor %}
FROM (
  SELECT json_extract_string(json, [{{ pointers | lits }}]) AS cells
  FROM read_json_objects({{ path | lit }}, compression = 'uncompressed', hive_partitioning = false)
)
