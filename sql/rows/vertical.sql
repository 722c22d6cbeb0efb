-- Vertical: the rows as they come, one for each subject and attribute.
SELECT
  {{ id }} AS id,
{% for mark in marks %}
  {{ mark }},
{% endfor %}
  {{ attribute }} AS attribute,
  {{ value }} AS val,
  {{ number }} AS x
FROM {{ rows }} t
