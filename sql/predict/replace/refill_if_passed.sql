{# `passed` is a table that only exists if the check passed, for a client that carries on after an error. #}
DELETE FROM {{ table | ident }}
WHERE EXISTS (SELECT 1 FROM {{ passed | ident }}) AND (SELECT COUNT(*) FROM {{ staged | ident }}) >= 0;
INSERT{{ or_rollback }} INTO {{ table | ident }} ({{ columns | join }})
SELECT * FROM {{ staged | ident }} WHERE EXISTS (SELECT 1 FROM {{ passed | ident }})
