{# Counts the values of each attribute of vertical rows by how they are spelled. #}
{% from "files/shape.sql" import shape with context %}
SELECT
  attribute,
  {{ shape() }} AS shape,
  min(position),
  arg_min(cell, position),
  count(*),
  bool_or(contains(cell, ':'))
FROM (SELECT c{{ attribute }} AS attribute, c{{ value }} AS cell, rowid + 1 AS position FROM {{ table | ident }})
WHERE attribute IS NOT NULL AND cell IS NOT NULL
GROUP BY attribute, shape
