Labels AS (
  SELECT {{ m.key_from(target, kind, "label" | safe) }} AS class, n
  FROM (SELECT label, COUNT(*) AS n FROM (SELECT {{ m.groupable(target) }} AS label FROM {{ source.relation }} t) t GROUP BY label) t
),
LabelCounts AS (
  SELECT class, SUM(n) AS freq FROM Labels GROUP BY class
),
FirstLabels AS (
  {{ d.first_rows("LabelCounts" | safe, most) }}
)
