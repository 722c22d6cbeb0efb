{# Counts each column's cells by how they are spelled. #}
{% from "files/shape.sql" import shape with context %}
SELECT
  column_number,
  {{ shape() }} AS shape,
  min(position),
  arg_min(cell, position),
  count(*),
  bool_or(contains(cell, ':'))
FROM (
  SELECT
    unnest([{{ positions | join }}]) AS column_number,
    unnest([{% for at in positions %}c{{ at }}{{ comma(loop) }}{% endfor %}]) AS cell,
    rowid + 1 AS position
  FROM {{ table | ident }}
  {% if limit %}
  WHERE rowid < {{ limit }}
  {% endif %}
)
WHERE cell IS NOT NULL
GROUP BY column_number, shape
