SELECT {{ keep | join }},
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
{{ attributes }}
