{# A row if the column has any value. #}
{% set filled %}(SELECT 1 AS one FROM {{ source.relation }} t WHERE {{ m.cell(column) }} IS NOT NULL){% endset %}
{{ d.first_rows(filled, 1) }}
