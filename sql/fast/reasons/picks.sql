-- Picks: the number and the weight of each feature that is listed.
SELECT {{ kept | join }},
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
