{# Trino plans each step of a recursion anew, so views are followed three deep. #}
Fields AS (
  SELECT column_name AS name, IF(column_default IS NULL, 0, 1) AS has_default
  FROM {{ entry }}.columns WHERE table_schema = LOWER({{ schema }}) AND table_name = LOWER({{ table.name | lit }})
),
Readers0 AS (
  SELECT LOWER({{ schema }}) AS schema_name, LOWER({{ table.name | lit }}) AS name
),
{% for depth in (1, 2, 3) %}
Readers{{ depth }} AS (
  SELECT v.table_schema AS schema_name, v.table_name AS name
  FROM {{ entry }}.views v JOIN Readers{{ depth - 1 }} r
    ON REGEXP_LIKE(v.view_definition, '(?is)FROM.*\W\Q' || r.name || '\E(\W|$)')
),
{% endfor %}
Readers AS (
  TABLE Readers0 UNION ALL TABLE Readers1 UNION ALL TABLE Readers2 UNION ALL TABLE Readers3
)
