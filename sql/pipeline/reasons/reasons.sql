-- Reasons: each decision, beside its reasons if it has any.
SELECT *
FROM Decision t
LEFT JOIN Strongest s ON s.reasons_row = t.nbsql_row
