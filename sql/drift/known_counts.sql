{# The counts of the values that the model knows. This groups where a join would do, since not every
   engine can index a list of constants. #}
SELECT val, SUM(freq)
FROM (
  SELECT val, freq, 0 AS is_known FROM AttrClass WHERE attribute = {{ attribute | lit }}
  UNION ALL
  SELECT val, 0, 1 FROM Known
) a
GROUP BY val
HAVING MAX(is_known) = 1 AND SUM(freq) > 0
