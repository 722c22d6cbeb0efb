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

{% macro size(table) %}
SELECT COUNT(*) FROM {{ labelled(table) }}
{% endmacro %}

{# The values of the attributes that have few counts. #}
{% macro values(table, most_counts) %}
SELECT attribute, val FROM {{ labelled(table) }}
WHERE attribute IN (
  SELECT attribute FROM {{ table | ident }} GROUP BY attribute HAVING COUNT(*) <= {{ most_counts }}
  ORDER BY attribute LIMIT 2000
)
GROUP BY attribute, val
{% endmacro %}

{% macro packed(table, shape, start, end) %}
{% set given = "given" | safe if shape.pairs else NOTHING | lit %}
{% set row %}attribute, val, {{ given }}, class, freq{% if shape.moments %}, total, squares{% endif %}{% endset %}
SELECT {{ d.json_rows(row) }} FROM {{ table | ident }}
WHERE class IS NOT NULL AND freq > 0 AND rowid >= {{ start }}{% if end %} AND rowid < {{ end }}{% endif %}
{% endmacro %}
