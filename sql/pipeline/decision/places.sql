-- Places: the other classes, the likeliest first.
SELECT t.*,
{% for column in columns %}
  {{ column }}{{ comma(loop) }}
{% endfor %}
FROM Chosen t
