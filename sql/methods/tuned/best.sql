-- Best: the highest score, beside the row's actual class.
SELECT {% if coded %}f.{% endif %}{{ key }}, {{ outcome | join }}, {{ scores | join }},
  {{ best }} AS best
FROM Fit f
{% if coded %}
JOIN (SELECT nbsql_row, {{ outcome | join }} FROM {{ coded }}) r ON r.nbsql_row = f.nbsql_row
{% endif %}
