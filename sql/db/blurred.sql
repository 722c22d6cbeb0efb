{# Returns a row if the column's collation takes different letters for equal. #}
{% set cell = d.exact(m.cell(column)) %}
SELECT 1
{% set filled %}(SELECT * FROM {{ relation }} t WHERE {{ m.cell(column) }} IS NOT NULL){% endset %}
FROM ({{ d.first_rows(filled, 1) }}) t
WHERE {{ cell }} || 'a' IN ({{ cell }} || 'A', {{ cell }} || 'á')
