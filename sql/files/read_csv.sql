{# Strict by default. Spelling out strict_mode beside new_line makes DuckDB 2.0 merge rows. #}
SELECT *
FROM read_csv(
  {{ path | lit }},
  auto_detect = false,
  hive_partitioning = false,
  compression = 'uncompressed',
  max_line_size = {{ longest_row }},
  header = {% if has_header %}true{% else %}false{% endif %},
  delim = {{ delimiter | lit }},
  quote = {{ quote | lit }},
  escape = {{ quote | lit }},
  {% if ends_lines_with_crlf %}
  new_line = '\r\n',
  {% endif %}
  columns = {
  {% for cell in cells %}
    {{ cell }}: 'VARCHAR'{{ comma(loop) }}
  {% endfor %}
  }
)
