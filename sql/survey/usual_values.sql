SELECT val, COUNT(*) FROM ({{ first_rows }}) v WHERE val IS NOT NULL GROUP BY val
