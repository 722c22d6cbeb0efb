{# For an engine whose catalog SQL cannot read. It fails where the check would. #}
-- Check: change only predictions, with the same columns.
SELECT * FROM {{ table | ident }} WHERE 1 = 0
UNION ALL SELECT {{ columns | join }} FROM {{ table | ident }} WHERE 1 = 0
