SELECT
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
{% for alias, rank in looked_up.items() %}
LEFT JOIN {{ priors }} {{ alias }} ON {{ alias }}.class_rank = t.{{ rank }}
{% endfor %}
{% if order %}
ORDER BY t.{{ order }}
{% endif %}
