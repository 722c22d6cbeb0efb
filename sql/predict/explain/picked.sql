{# The same rows as explanations.sql, after the fast form. #}
SELECT
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM Picked t
{% if order %}
ORDER BY {{ order | join }}
{% endif %}
