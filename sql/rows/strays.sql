{# A cell that should be a number or a date, and is neither that nor a mark for missing. #}
{% set tests = {} %}
{% for column in columns %}
{% set test %}{{ m.as_double(column, m.cell(column)) }} IS NULL AND LOWER(TRIM({{ d.to_text(m.cell(column)) }})) NOT IN ({{ MISSING_MARKS | lits }}, 'inf', '-inf', 'infinity', '-infinity'){% endset %}
{% do tests.update({loop.index0: test}) %}
{% endfor %}
Strays AS (
  SELECT * FROM (
    SELECT
      CASE{% for index, test in tests.items() %} WHEN {{ test }} THEN {{ index }}{% endfor %} END AS k,
      CASE{% for index, test in tests.items() %} WHEN {{ test }} THEN {{ d.to_text(m.cell(columns[index])) }}{% endfor %} END AS val
    FROM {{ source.relation }} t
  ) t
  WHERE k IS NOT NULL
),
FirstStray AS (
  {{ d.first_rows("Strays" | safe, 1) }}
)
