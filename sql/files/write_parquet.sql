COPY (
  SELECT
  {% for name in names %}
    {% set type = types[loop.index0] %}
    {% if type == "BLOB" %}unhex(c{{ loop.index0 }}){% else %}CAST(c{{ loop.index0 }} AS {{ type }}){% endif %}
    AS {{ name | ident }},
  {% endfor %}
  FROM read_csv(
    {{ spool | lit }}, auto_detect = false, header = false, hive_partitioning = false,
    delim = ',', quote = '"', escape = '"', new_line = '\r\n', nullstr = {{ null | lit }},
    max_line_size = 16000000,
    columns = { {% for name in names %}c{{ loop.index0 }}: 'VARCHAR'{{ comma(loop) }} {% endfor %} }
  )
) TO {{ path | lit }} (FORMAT parquet, USE_TMP_FILE false)
