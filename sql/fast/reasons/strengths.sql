-- Strengths: each feature's weight in billionths, with its place by name packed in, so that none tie.
SELECT t.*,
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
