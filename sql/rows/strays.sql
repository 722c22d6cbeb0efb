{# The first cell that cannot be read as its feature needs. #}
Strays AS (
  SELECT * FROM (
    SELECT
      CASE
{% for each in parsed %}
        WHEN {{ m.is_stray(each.column, m.cell(each.column), each.as_truth) }} THEN {{ loop.index0 }}
{% endfor %}
      END AS k,
      CASE
{% for each in parsed %}
        WHEN {{ m.is_stray(each.column, m.cell(each.column), each.as_truth) }}
          THEN {{ d.to_text(m.cell(each.column)) }}
{% endfor %}
      END AS val
    FROM {{ source.relation }} t
  ) t
  WHERE k IS NOT NULL
),
FirstStray AS (
  {{ d.first_rows("Strays" | safe, 1) }}
)
