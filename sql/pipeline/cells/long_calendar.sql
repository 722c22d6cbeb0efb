{# One part of the dates that an attribute holds, as an attribute of its own. #}
SELECT
{% for column in columns %}
  {{ column }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
JOIN Vertical v ON v.id = {{ id }}
WHERE v.attribute = {{ attribute | lit }}
