{# From FROM on: the rows of the table whose ids are in the batch. Neither form needs an index. #}
{% if by_join %}
FROM {{ table | ident }} t
JOIN (SELECT {{ selected | join }} FROM {{ batch | ident }} b{% if BARRIER %} {{ BARRIER }}{% endif %}) b
  ON {{ same | join("\n  AND ") }}
{% else %}
FROM {{ table | ident }}
WHERE ({{ keys | join }}) IN (
  SELECT {{ keys | join }} FROM {{ batch | ident }}
)
{% endif %}
