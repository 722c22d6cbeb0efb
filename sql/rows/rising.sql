{# How many values are not above the one before. With none, no value repeats. #}
SELECT COUNT(*)
FROM (SELECT {{ m.cell(column) }} AS x, LAG({{ m.cell(column) }}) OVER () AS previous FROM {{ source.relation }} t) t
WHERE x IS NULL OR x <= previous
