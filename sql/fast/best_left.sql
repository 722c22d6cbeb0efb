-- The highest score among the classes that have no place yet.
SELECT t.*, {{ best }} AS place{{ place }}_score
FROM {{ rows }} t
