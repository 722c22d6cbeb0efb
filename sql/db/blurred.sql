{# Returns a row if the column's collation takes different letters for equal. #}
{% set cell = d.exact(m.cell(column)) %}
SELECT 1
FROM ({{ d.first_rows(relation, 1000) }}) t
WHERE {{ cell }} || 'a' IN ({{ cell }} || 'A', {{ cell }} || 'á')
