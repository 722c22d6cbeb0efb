-- TermWeights: for each row and each class k but the first, every term's weight less the first class's.
SELECT nbsql_row, actual, n, k,
{% for weight in weights %}
  {{ weight | indent }} AS term{{ loop.index }}{{ comma(loop) }}
{% endfor %}
FROM Located t
{% for each in joins %}
{{ each }}
{% endfor %}
CROSS JOIN ({{ classes | indent }}) classes
