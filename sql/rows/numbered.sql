-- {{ name }}: a key for each row.
SELECT {{ columns | join }},
  {{ number }} AS {{ mark }}
FROM {{ rows }} t
{% if guards %}
WHERE {{ guards | join("\nAND ") | indent }}
{% endif %}
