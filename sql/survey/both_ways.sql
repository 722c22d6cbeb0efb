{# Split 1 learns from every row, and split 2 from the sample: a row's mark is the split that leaves it out.
   A column with many values is kept in the sample alone. #}
SELECT
{% for column in whole %}
  {{ column }},
{% endfor %}
{% for name, cell in thinned.items() %}
  CASE WHEN t.nbsql_split = 0 THEN {{ cell }} END AS {{ name }},
{% endfor %}
  t.nbsql_split
{# A random draw must be made just once for each row. #}
FROM (SELECT t.*, CASE WHEN {{ is_drawn }} THEN 0 ELSE 2 END AS nbsql_split FROM {{ rows }} t) t
