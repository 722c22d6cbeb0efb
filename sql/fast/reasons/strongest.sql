-- The greatest strength that is left.
SELECT {{ kept | join }},
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
