SELECT b.*, MAX(CASE WHEN {{ is_highest }} THEN class_rank END) OVER (PARTITION BY nbsql_row) AS highest
FROM Best b
