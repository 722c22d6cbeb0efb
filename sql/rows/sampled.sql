SELECT * FROM {{ rows }} t
WHERE {{ draw }} < {{ limit }}
{% if sorts %}
ORDER BY nbsql_key
{% endif %}
