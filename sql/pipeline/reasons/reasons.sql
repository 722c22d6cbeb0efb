-- Reasons: each decision, beside its reasons if it has any.
SELECT t.*, s.*
FROM Decision t
LEFT JOIN Strongest s ON s.reasons_row = t.nbsql_row
