SELECT
{% for column in columns %}
  {{ column }}{{ comma(loop) }}
{% endfor %}
FROM Decision t
{% if priors %}
LEFT JOIN {{ priors }} k ON k.class_rank = t.winner
{% endif %}
{% if order %}
ORDER BY t.{{ order }}
{% endif %}
