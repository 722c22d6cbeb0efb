{# Finds a cell that its value would not give back, such as 1.50. #}
{% from "files/cells.sql" import value %}
SELECT 1 FROM {{ table | ident }} WHERE CAST({{ value(reading) }} AS VARCHAR) <> c{{ reading.at }} LIMIT 1
