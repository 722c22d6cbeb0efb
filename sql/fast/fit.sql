{# The same scores as pipeline/fit.sql, with a column for each class and no regrouping. #}
-- Fit: for each class, the log prior plus the sum of the logs{% if relative %}, each less the first class's{% endif %}.
SELECT
{% for column in carried %}
  {{ column }},
{% endfor %}
{% for score in scores %}
  {{ score | indent }} AS s{{ loop.index }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
{% for each in joins %}
{{ each }}
{% endfor %}
{% if guards %}
WHERE {{ guards | join("\nAND ") | indent }}
{% endif %}
