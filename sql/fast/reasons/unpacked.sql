-- Unpacked: the numbers of the strongest features, from the remainders of their strengths.
SELECT {{ kept | join }},
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
