{# Counts that wait in a temporary table, on their way to a model's tables. #}
CREATE OR REPLACE TEMPORARY TABLE {{ table | ident }} AS
{{ counts }}
