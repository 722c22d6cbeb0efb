{% from "files/parquet.sql" import read_files %}
{% macro value(field) %}
  {% set cell = field.column.sql_name | ident %}
  {% if field.unit == "s" %}
    to_seconds({{ cell }})
  {% elif field.unit == "ms" %}
    to_milliseconds({{ cell }})
  {% elif field.unit == "us" %}
    to_microseconds({{ cell }})
  {% elif field.unit == "ns" %}
    to_microseconds({{ cell }} // 1000)
  {% else %}
    {{ cell }}
  {% endif %}
{% endmacro %}
{% macro is_marked(field) %}
  {% if field.column.kind == "number" and not field.unit and field.column.form in (none, "float32") %}
    {{ value(field) }} IN (
      {% for mark in marks %}TRY_CAST({{ mark | lit }} AS {{ field.type }}){{ comma(loop) }} {% endfor %}
    )
  {% else %}
    trim(CAST({{ value(field) }} AS VARCHAR)) IN ({{ marks | lits }})
  {% endif %}
{% endmacro %}
CREATE OR REPLACE VIEW {{ view | ident }} AS
SELECT
{% for field in fields %}
  {% if marks and field.column.kind != "other" %}
  CASE WHEN {{ is_marked(field) }} THEN NULL ELSE {{ value(field) }} END AS {{ field.column.sql_name | ident }},
  {% else %}
  {{ value(field) }} AS {{ field.column.sql_name | ident }},
  {% endif %}
{% endfor %}
FROM {% if copied %}{{ table | ident }}{% else %}{{ read_files(paths, key_folders) }}{% endif %}
