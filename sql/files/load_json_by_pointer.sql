{# Slower than load_json.sql, but it tells keys apart by case. #}
{% from "files/cells.sql" import store %}
{% call store(table, pointers | length) %}
(
  SELECT {% for pointer in pointers %}cells[{{ loop.index }}] AS c{{ loop.index0 }}{{ comma(loop) }} {% endfor %}
  FROM (
    SELECT json_extract_string(json, [{{ pointers | lits }}]) AS cells
    FROM read_json_objects({{ path | lit }}, compression = 'uncompressed', hive_partitioning = false)
  )
)
{% endcall %}
