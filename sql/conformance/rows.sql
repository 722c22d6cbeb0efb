{# Rows of constants. Their text comes from plain literals, and so has the collation of a user's own column. #}
SELECT
{% for column in columns %}
  {{ column }}{{ comma(loop) }}
{% endfor %}
FROM (
  {{ numbers | indent }}
) r
