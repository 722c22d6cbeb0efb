SELECT val, COUNT(*)
FROM ({{ d.first_rows("Vertical" | safe, 1000) }}) v
WHERE val IS NOT NULL
GROUP BY val
