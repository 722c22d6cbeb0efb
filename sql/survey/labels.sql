SELECT class, SUM(n) AS freq
FROM (
  SELECT {{ key }} AS class, n
  FROM (SELECT label, COUNT(*) AS n FROM (SELECT {{ label }} AS label FROM {{ rows }} t) t GROUP BY label) t
) t
GROUP BY class
