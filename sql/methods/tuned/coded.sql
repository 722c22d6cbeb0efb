-- Coded: a number for each row, the rank of its class, and the place of each of its values in a list.
SELECT
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
