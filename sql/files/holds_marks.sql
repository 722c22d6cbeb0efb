{# For each column, whether it holds any of the marks. #}
SELECT
{% for cell in cells %}
  bool_or(list_contains([{{ marks | lits }}], {{ cell }})){{ comma(loop) }}
{% endfor %}
FROM {{ table | ident }}
