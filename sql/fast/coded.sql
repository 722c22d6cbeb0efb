-- Coded: each feature, ready to be looked up.
SELECT
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
{% for each in binned %}
LEFT JOIN {{ bins }} {{ each.alias }} ON {{ each.alias }}.attribute = {{ each.attribute }}
  AND {{ each.number }} > {{ each.alias }}.low AND {{ each.number }} <= {{ each.alias }}.high
{% endfor %}
{% if guards %}
WHERE {{ guards | join("\nAND ") | indent }}
{% endif %}
