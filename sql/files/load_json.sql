{% from "files/cells.sql" import store %}
{% call store(table, names | length) %}
read_json(
  {{ path | lit }}, records = true, hive_partitioning = false, compression = 'uncompressed',
  columns = { {% for name in names %}{{ name | lit }}: 'VARCHAR'{{ comma(loop) }} {% endfor %} }
) AS source ({% for name in names %}c{{ loop.index0 }}{{ comma(loop) }}{% endfor %})
{% endcall %}
