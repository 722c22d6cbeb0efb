{# The marks that each column holds. Vertical values count as they were respelled. #}
SELECT DISTINCT column_number, cell
FROM (
  SELECT
    unnest([{{ positions | join }}]) AS column_number,
    unnest([
    {% for at in positions %}
      {% if at in respelled %}plain{% else %}c{{ at }}{% endif %}{{ comma(loop) }}
    {% endfor %}
    ]) AS cell
  FROM {{ table | ident }}
)
WHERE cell IN ({{ marks | lits }})
ORDER BY column_number, cell
