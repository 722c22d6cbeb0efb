SELECT {{ keep | join }},
{% for column in columns %}
  {{ column }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
JOIN Vertical v ON v.id = {{ id }}
WHERE v.attribute NOT IN ({{ skipped | lits }})
{% if only %}
  AND v.attribute IN ({{ only | lits }})
{% endif %}
