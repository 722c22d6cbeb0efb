-- Located: the row's place in each term's list of weights.
SELECT
{% for column in columns %}
  {{ column }}{{ comma(loop) }}
{% endfor %}
FROM Coded t
