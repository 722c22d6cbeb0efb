{% for name in schema or ("main", "temp") %}
SELECT name, type = 'view' FROM {{ name | ident }}.sqlite_master WHERE type IN ('table', 'view')
{% if not loop.last %}
UNION ALL
{% endif %}
{% endfor %}
