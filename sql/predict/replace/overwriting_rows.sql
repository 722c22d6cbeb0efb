{# The engine refuses to overwrite a table that the statement reads, and so finds a hidden source. #}
SELECT * FROM {{ staged | ident }}
UNION ALL SELECT r.* FROM {{ staged | ident }} r CROSS JOIN {{ source }} t WHERE 1 = 0
