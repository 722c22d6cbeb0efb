{# A row if the column's collation takes different letters for equal. #}
SELECT 1
FROM (SELECT * FROM {{ relation }} t WHERE {{ cell }} IS NOT NULL FETCH FIRST 1 ROWS ONLY) t
WHERE {{ text }} || 'a' IN ({{ text }} || 'A', {{ text }} || 'á')
