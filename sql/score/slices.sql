{% for table in tables %}
{% if not loop.first %}UNION ALL {% endif %}SELECT * FROM {{ table | ident }}
{% endfor %}
