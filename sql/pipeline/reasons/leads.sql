-- Leads: each cell's weight for the one class, and its weight for the other with a minus. An unseen cell has 0.
SELECT c.nbsql_row AS nbsql_row, c.attribute AS attribute,
  {%+ if shown %}c.shown, {% endif %}t.winner, t.for_class, t.against_class,
  COALESCE(CASE WHEN w.class = t.for_class THEN 1 ELSE -1 END * ({{ weight }}), 0) AS weight
FROM Inputs c
JOIN Contest t ON t.nbsql_row = c.nbsql_row
LEFT JOIN {{ weights }} w ON {{ matches }} AND w.class IN (t.for_class, t.against_class)
{% if info %}
WHERE c.attribute NOT IN (SELECT name FROM {{ info | ident }} WHERE item = 'target')
{% endif %}
