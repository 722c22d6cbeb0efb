{# One row that the user typed, for DuckDB. #}
{% set types = {"text": "VARCHAR", "integer": "HUGEINT"} %}
(SELECT
{% for column in source.columns %}
  CAST({{ row[column.name] | lit }} AS {{ (d.double if column.kind == "number" else types.get(column.kind, column.kind | upper)) | safe }}) AS {{ column.name | ident }}{{ comma(loop) }}
{% endfor %}
)
