{# The first and last moment of each date. #}
SELECT attribute, MIN(x) AS earliest, MAX(x) AS latest FROM Numbers WHERE x IS NOT NULL GROUP BY attribute
