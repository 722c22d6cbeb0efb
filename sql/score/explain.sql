{% import "score/label.sql" as label %}
SELECT
{% for alias, name in carried.items() %}
  t.{{ alias }} AS {{ name | ident }},
{% endfor %}
  {{ label.typed("CASE WHEN winner IS NOT NULL THEN for_class END" | safe, kind) }} AS predicted,
  {{ label.typed("against_class" | safe, kind) }} AS {{ "against" | ident }},
  r.attribute AS feature,
  r.shown AS {{ "value" | ident }},
  CASE WHEN ABS(r.weight) < {{ (-RULED_OUT / 2) | lit }} THEN r.weight END AS weight
FROM Strongest r
JOIN Contest t ON t.nbsql_row = r.nbsql_row
{% if top %}
WHERE place <= {{ top }}
{% endif %}
{% if ordered %}
ORDER BY r.nbsql_row, place
{% endif %}
