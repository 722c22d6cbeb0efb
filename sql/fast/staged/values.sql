{# The values of the attributes that have few counts. #}
SELECT attribute, val FROM ({{ labelled }})
WHERE attribute IN (
  SELECT attribute FROM {{ table | ident }} GROUP BY attribute HAVING COUNT(*) <= {{ most_counts }}
  ORDER BY attribute LIMIT 2000
)
GROUP BY attribute, val
