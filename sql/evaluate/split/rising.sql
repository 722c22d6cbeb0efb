{# How many values are not above the one before. With none, no value repeats. #}
SELECT COUNT(*)
FROM (SELECT {{ id }} AS x, LAG({{ id }}) OVER () AS previous FROM {{ rows }} t) t
WHERE x IS NULL OR x <= previous
