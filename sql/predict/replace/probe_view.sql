{# For an engine whose catalog SQL cannot read. It fails where the check would. #}
-- Check: replace only predictions.
CREATE VIEW IF NOT EXISTS {{ view | ident }} AS SELECT 0 AS {{ columns | join(", 0 AS ") }};
SELECT {{ columns | join }} FROM {{ view | ident }} WHERE 1 = 0
