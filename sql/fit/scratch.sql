{# Counts that wait in a temporary table, on their way to a model's tables. #}
{% macro fill(table, query) %}
CREATE OR REPLACE TEMPORARY TABLE {{ table | ident }} AS
{{ query }}
{% endmacro %}

{% macro labelled(table) %}
(SELECT * FROM {{ table | ident }} WHERE class IS NOT NULL AND freq > 0) c
{% endmacro %}

{% macro priors(table) %}
SELECT class, freq FROM {{ table | ident }} WHERE attribute = {{ d.first_constant(PRIOR | lit) }} AND freq > 0
{% endmacro %}

{# Each attribute's counts and different values, and the values themselves if they are few. #}
{% macro sizes(table, most) %}
SELECT attribute, SUM(n), COUNT(*), LIST(val) FILTER (different <= {{ most }})
FROM (
  SELECT attribute, val, COUNT(*) AS n, COUNT(*) OVER (PARTITION BY attribute) AS different
  FROM {{ labelled(table) }} GROUP BY attribute, val
)
GROUP BY attribute
{% endmacro %}

{% macro packed(table, shape, start, end) %}
{% set given = "given" | safe if shape.pairs else NOTHING | lit %}
{% set row %}attribute, val, {{ given }}, class, freq{% if shape.moments %}, total, squares{% endif %}{% endset %}
SELECT {{ d.json_rows(row) }} FROM {{ table | ident }}
WHERE class IS NOT NULL AND freq > 0 AND rowid >= {{ start }}{% if end %} AND rowid < {{ end }}{% endif %}
{% endmacro %}
