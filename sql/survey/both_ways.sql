{# Split 1 learns from every row, and split 2 from the sample: a row's mark is the split that leaves it out.
   A column with many values is kept in the sample alone. #}
SELECT
{% for column in whole %}
  {{ column }},
{% endfor %}
{% for name, cell in thinned.items() %}
  CASE WHEN {{ is_drawn }} THEN {{ cell }} END AS {{ name }},
{% endfor %}
  CASE WHEN {{ is_drawn }} THEN 0 ELSE 2 END AS nbsql_split
FROM {{ rows }} t
