{% if grouped %}
-- Assigned: 1 for a test row, 0 for a training row, and 2 for neither, as its group is being tested.
SELECT t.*, 1 AS nbsql_split,
  CASE WHEN nbsql_tested = 1 THEN 1 ELSE 2 * MAX(nbsql_tested) OVER (PARTITION BY nbsql_group) END AS nbsql_held
{% else %}
-- Assigned: whether each row is held out.
SELECT t.*, 1 AS nbsql_split, nbsql_tested AS nbsql_held
{% endif %}
FROM {{ rows }} t
