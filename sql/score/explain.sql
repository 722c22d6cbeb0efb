{% import "score/label.sql" as label %}
SELECT
{% for alias, name in carried.items() %}
  {{ carry[alias] }} AS {{ name | ident }},
{% endfor %}
  {{ label.typed("CASE WHEN r.best > %s THEN r.for_class END" | safe % ((RULED_OUT / 2) | lit), kind) }} AS predicted,
  {{ label.typed("r.against_class" | safe, kind) }} AS {{ "against" | ident }},
  r.attribute AS feature,
  r.shown AS {{ "value" | ident }},
  CASE WHEN ABS(r.weight) < {{ (-RULED_OUT / 2) | lit }} THEN r.weight END AS weight
FROM Strongest r
JOIN Numbered t ON t.nbsql_row = r.nbsql_row
{% if top %}
WHERE r.place <= {{ top }}
{% endif %}
{% if ordered %}
ORDER BY r.nbsql_row, r.place
{% endif %}
