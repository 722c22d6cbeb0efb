-- Unpacked: the numbers of the strongest features, from the remainders of their strengths.
SELECT t.*,
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
