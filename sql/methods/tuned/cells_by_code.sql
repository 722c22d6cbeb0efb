-- The rows made vertical, with a numbered cell for each term.
SELECT {{ carried | join }},
  {{ cell | indent }} AS cell
FROM {{ rows }} t
{% if terms %}
CROSS JOIN ({{ terms | indent }}) terms
{% endif %}
