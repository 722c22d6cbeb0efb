{% if folds %}
-- Assigned: each row's fold.
SELECT t.*, {{ side }} AS nbsql_split
{% else %}
-- Assigned: whether each row is held out.
SELECT t.*, {{ side }} AS nbsql_held
{% endif %}
FROM {{ rows }} t
