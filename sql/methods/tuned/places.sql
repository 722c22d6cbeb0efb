-- Each row's place among the cells of each term.
SELECT {{ carried | join }},
{% for place in places %}
  {{ place }} AS place{{ loop.index }}{{ comma(loop) }}
{% endfor %}
FROM Codes t
