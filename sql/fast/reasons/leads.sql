-- Leads: what each term adds to the lead of the one class over the other.
SELECT {{ kept | join }},
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
{% for each in joins %}
{{ each }}
{% endfor %}
