{# Strict by default. Spelling out strict_mode beside new_line makes DuckDB 2.0 merge rows. #}
{% from "files/cells.sql" import store %}
{% set width = layout.header | length %}
{% call store(table, width) %}
read_csv(
  {{ path | lit }}, auto_detect = false, hive_partitioning = false, compression = 'uncompressed',
  max_line_size = {{ longest }},
  {% if rewritten %}
  header = false, delim = ',', quote = '"', escape = '"', new_line = '\r\n',
  {% else %}
  header = {% if layout.rows_above_data %}true{% else %}false{% endif %},
  delim = {{ delimiter | lit }}, quote = {{ quote | lit }}, escape = {{ quote | lit }},
  {% endif %}
  columns = { {% for at in range(width) %}c{{ at }}: 'VARCHAR'{{ comma(loop) }} {% endfor %} }
)
{% endcall %}
