{# Finds a cell that its value would not give back, such as 1.50. #}
{% from "files/cells.sql" import value with context %}
SELECT 1 FROM {{ table | ident }} WHERE CAST({{ value(at, cast) }} AS VARCHAR) <> c{{ at }} LIMIT 1
