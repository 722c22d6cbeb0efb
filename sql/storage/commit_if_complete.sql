{# No statement can roll back by failing here, so the COMMIT itself is made conditional. #}
-- Check: undo everything if the client carried on after an error.
SET @nbsql_end = 'DO 0';
SELECT IF(COUNT(*) > 0 AND SUM({{ is_incomplete }}) = 0, 'COMMIT', 'DO 0')
INTO @nbsql_end FROM {{ info | ident }};
PREPARE nbsql_end FROM @nbsql_end; EXECUTE nbsql_end; ROLLBACK
