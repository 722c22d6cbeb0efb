{# For each column, whether it holds any of the marks. #}
SELECT
{% for at in positions %}
  bool_or(list_contains([{{ marks | lits }}], c{{ at }})),
{% endfor %}
FROM {{ table | ident }}
