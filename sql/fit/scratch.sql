{# Counts that wait in a temporary table, on their way to a model's tables. #}
{% macro fill(table, query) %}
CREATE TEMPORARY TABLE {{ table | ident }} AS
{{ query }}
{% endmacro %}

{% macro labelled(table) %}
(SELECT * FROM {{ table | ident }} WHERE class IS NOT NULL AND freq > 0) c
{% endmacro %}

{% macro priors(table) %}
SELECT class, freq FROM {{ table | ident }} WHERE attribute = {{ d.first_constant(PRIOR | lit) }} AND freq > 0
{% endmacro %}

{% macro packed(table, shape) %}
{% set row %}attribute, val, {{ "given" | safe if shape.pairs else NOTHING | lit }}, class, freq{% if shape.moments %}, total, squares{% endif %}{% endset %}
SELECT COUNT(*), {{ d.json_rows(row) }} FROM {{ labelled(table) }}
{% endmacro %}
