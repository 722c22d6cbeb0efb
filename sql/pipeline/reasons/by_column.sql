-- ByColumn: the weights of each source column, added up. The prior is no reason.
SELECT nbsql_row, feature, {% if shown %}MIN(shown) AS shown, {% endif %}SUM(weight) AS weight
FROM (
{% if shares %}
  SELECT l.nbsql_row, {% if shown %}l.shown, {% endif %}COALESCE(s.feature, l.attribute) AS feature,
    l.weight / COALESCE(s.among, 1) AS weight
  FROM Leads l
  LEFT JOIN Shares s ON s.attribute = l.attribute
{% else %}
  SELECT l.nbsql_row, {% if shown %}l.shown, {% endif %}l.attribute AS feature, l.weight
  FROM Leads l
{% endif %}
  WHERE l.attribute <> {{ PRIOR }}
) l
GROUP BY nbsql_row, feature
