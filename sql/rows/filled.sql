{# A row if the column has any value. #}
{% set value = m.number(column) if column.kind == "number" else m.cell(column) %}
{% set filled %}(SELECT 1 AS one FROM {{ source.relation }} t WHERE {{ value }} IS NOT NULL){% endset %}
{{ d.first_rows(filled, 1) }}
