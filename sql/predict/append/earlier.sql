{# From FROM on: the rows of the table whose ids are in the batch. No form needs an index. #}
{% if by_join %}
FROM {{ table | ident }} t
JOIN (SELECT {{ selected | join }} FROM {{ batch | ident }} b{% if BARRIER %} {{ BARRIER }}{% endif %}) b
  ON {{ same | join("\n  AND ") }}
{% elif compares_rows %}
FROM {{ table | ident }}
WHERE ({{ keys | join }}) IN (
  SELECT {{ keys | join }} FROM {{ batch | ident }}
)
{% else %}
FROM {{ table | ident }} t
WHERE EXISTS (
  SELECT 1 FROM {{ batch | ident }} b
  WHERE {{ same | join("\n    AND ") }}
)
{% endif %}
