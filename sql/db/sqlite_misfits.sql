{# In one scan: for each column, whether any cell is unlike its first ones. #}
{% import "db/sqlite_shapes.sql" as shape %}
{% macro fits(like, x, name) %}
  {% if like == "integers" %}
    TYPEOF({{ x }}) IN ('integer', 'null') OR CAST(CAST({{ x }} AS INTEGER) AS TEXT) = CAST({{ x }} AS TEXT)
  {% elif like == "integers in text" %}
    CAST(CAST({{ x }} AS INTEGER) AS TEXT) = {{ x }}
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
{% macro misfit(name) %}
  {% set x %}t.{{ name | ident }}{% endset %}
  (NOT ({{ fits(likes[name], x, name) }})
    AND NOT {{ m.is_mark(x) }})
{% endmacro %}
SELECT
{% for name in likes %}
  COUNT(*) FILTER (WHERE {{ misfit(name) }}){{ comma(loop) }}
{% endfor %}
FROM {{ relation }} t
WHERE
{% for name in likes %}
  {% if not loop.first %}OR {% endif %}{{ misfit(name) }}
{% endfor %}
