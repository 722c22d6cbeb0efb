-- Ordered: each class's place in its row. A trace of its rank gives a tie to the greatest class.
SELECT t.*,
{% for name, order in orders.items() %}
  ROW_NUMBER() OVER (PARTITION BY nbsql_row ORDER BY {{ order | indent }}) AS {{ name }}{{ comma(loop) }}
{% endfor %}
FROM Best t
