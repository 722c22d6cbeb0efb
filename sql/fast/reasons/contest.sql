-- Contest: the side of each class. It is 1 for the one that is argued for, -1 for its rival and otherwise 0.
SELECT {{ kept | join }},
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
