{# Counts that wait in a temporary table, on their way to a model's tables. #}
{% macro fill(table, query) %}
CREATE OR REPLACE TEMPORARY TABLE {{ table | ident }} AS
{{ query }}
{% endmacro %}

{% macro labelled(table) %}
(SELECT * FROM {{ table | ident }} WHERE class IS NOT NULL AND freq > 0) c
{% endmacro %}

{% macro priors(table) %}
SELECT class, freq FROM {{ labelled(table) }} WHERE attribute = {{ d.first_constant(PRIOR | lit) }}
{% endmacro %}

{# How many counts there are, and how many rows had no label. #}
{% macro size(table) %}
SELECT COUNT(*), SUM(freq) FILTER (class IS NULL AND attribute = {{ d.first_constant(PRIOR | lit) }})
FROM {{ table | ident }}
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

{% macro counts(table, shape) %}
SELECT attribute, val, {{ "given" | safe if shape.pairs else NOTHING | lit }} AS given, class,
  CAST(freq AS DOUBLE) AS freq{% if shape.moments %}, total, squares{% endif %}

FROM {{ labelled(table) }}
{% endmacro %}
