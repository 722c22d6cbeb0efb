{# In one scan: for each column, whether any cell is unlike its first ones. #}
{% import "db/sqlite_shapes.sql" as shape %}
{% macro fits(like, x, name) %}
  {% if like == "integers" %}
    TYPEOF({{ x }}) = 'integer' OR (TYPEOF({{ x }}) = 'text' AND CAST(CAST({{ x }} AS INTEGER) AS TEXT) = {{ x }})
  {% elif like == "numbers" %}
    TYPEOF({{ x }}) IN ('real', 'integer') OR ({{ shape.is_number(x) }} AND NOT {{ shape.is_code(x) }})
  {% elif like == "dates" %}
    LENGTH({{ x }}) = 10 AND {{ shape.is_date(x) }}
  {% elif like == "timestamps" %}
    {{ shape.is_date(x) }}
  {% else %}
    {{ x }} COLLATE BINARY IN (
      SELECT f.{{ name | ident }} FROM {{ relation }} f WHERE f.{{ name | ident }} IS NOT NULL LIMIT {{ first }}
    )
  {% endif %}
{% endmacro %}
SELECT
{% for name, like in likes.items() %}
  {% set x %}t.{{ name | ident }}{% endset %}
  COUNT(*) FILTER (WHERE NOT ({{ fits(like, x, name) }})
    AND NOT {{ m.is_mark(x) }}){{ comma(loop) }}
{% endfor %}
FROM {{ relation }} t
