{# One row that the user typed. #}
SELECT
{% for cell in cells %}
  CAST({{ cell.text | lit }} AS {{ cell.type }}) AS {{ cell.name | ident }}{{ comma(loop) }}
{% endfor %}
