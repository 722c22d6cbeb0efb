-- The greatest strength that is left.
SELECT t.*,
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
