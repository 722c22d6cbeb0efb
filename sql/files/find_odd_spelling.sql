{# Finds a cell that its value would not give back, such as 1.50. #}
SELECT 1
FROM {{ table | ident }}
WHERE CAST({{ typed_value | indent }} AS VARCHAR) <> {{ cell }}
LIMIT 1
