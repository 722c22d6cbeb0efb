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
WHERE strlen(cell) <= {{ longest }} AND list_contains([{{ marks | lits }}], cell)
ORDER BY column_number, cell
