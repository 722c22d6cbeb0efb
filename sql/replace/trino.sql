{% set catalog %}{% if table.schema[1:] %}{{ table.schema[0] | ident }}.{% endif %}information_schema{% endset %}
{% set schema %}LOWER({{ table.schema[-1] | lit if table.schema else "CURRENT_SCHEMA" | safe }}){% endset %}
{% set named %}table_schema = {{ schema }} AND table_name = LOWER({{ table.name | lit }}){% endset %}

{% macro existing() %}
Existing AS (
  SELECT IF(table_type = 'VIEW', 'view', 'table') AS kind, 0 AS is_referenced
  FROM {{ catalog }}.tables WHERE {{ named }}
)
{% endmacro %}

{% macro fields() %}
Fields AS (
  SELECT column_name AS name FROM {{ catalog }}.columns WHERE {{ named }}
)
{% endmacro %}

{# Trino plans each step of a recursion anew, so views are followed three deep. #}
{% macro readers() %}
Readers0 AS (
  SELECT {{ schema }} AS schema_name, LOWER({{ table.name | lit }}) AS name
),
{% for depth in (1, 2, 3) %}
Readers{{ depth }} AS (
  SELECT v.table_schema AS schema_name, v.table_name AS name
  FROM {{ catalog }}.views v JOIN Readers{{ depth - 1 }} r
    ON REGEXP_LIKE(v.view_definition, '(?is)FROM.*\W\Q' || r.name || '\E(\W|$)')
),
{% endfor %}
Readers AS (
  TABLE Readers0 UNION ALL TABLE Readers1 UNION ALL TABLE Readers2 UNION ALL TABLE Readers3
)
{% endmacro %}
