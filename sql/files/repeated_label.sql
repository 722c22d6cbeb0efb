SELECT c0 FROM {{ table | ident }} GROUP BY c0 HAVING count(*) > 1 LIMIT 1
