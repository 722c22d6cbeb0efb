{% from "files/cells.sql" import missing_mark %}
{% set cell %}c{{ value }}{% endset %}
SELECT c{{ attribute }}
FROM {{ table | ident }}
WHERE c{{ attribute }} IS NOT NULL AND NOT {{ missing_mark(cell) }}
GROUP BY c{{ attribute }}
HAVING count(DISTINCT {{ cell }}) > {{ most }}
