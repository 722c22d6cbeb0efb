{# A file's cells are kept as text, in columns c0, c1 and so on. #}
{% macro store(table, width) %}
CREATE SCHEMA IF NOT EXISTS {{ table.schema[0] | ident }};

CREATE OR REPLACE TABLE {{ table | ident }} AS
SELECT
{% for at in range(width) %}
  {# Most cells are bare ASCII, which is much quicker to test for than to clean. #}
  CASE
    WHEN c{{ at }} >= '!' AND NOT suffix(c{{ at }}, ' ') AND strlen(c{{ at }}) = length(c{{ at }})
    THEN c{{ at }}
    ELSE nullif(trim(nfc_normalize(c{{ at }})), '')
  END AS c{{ at }}{{ comma(loop) }}
{% endfor %}
FROM {{ caller() }}
{% endmacro %}

{# 31/01/2024, 31.01.24 or 31-01-2024, with or without a time. #}
{% macro local_date(cell, order) %}
try_strptime(translate({{ cell }}, '.-', '//'), [
  {% for year in ("%y", "%Y") %}
  {% for time in ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p") %}
  {{ (("%d/%m/" if order == "dmy" else "%m/%d/") + year + time) | lit }},
  {% endfor %}
  {% endfor %}
])
{% endmacro %}

{% macro named_date(cell) %}
try_strptime({{ cell }}, ['%d %b %Y', '%d %B %Y', '%d-%b-%y', '%d-%b-%Y', '%b %d, %Y', '%B %d, %Y'])
{% endmacro %}

{# Every cell is known to be readable or a mark for "missing", which the casts turn into NULL. #}
{% macro value(reading) %}
{% set cell %}c{{ reading.at }}{% endset %}
{% if reading.kind == "integer" %}
TRY_CAST({{ cell }} AS BIGINT)
{% elif reading.kind == "boolean" %}
TRY_CAST({{ cell }} AS BOOLEAN)
{% elif reading.kind == "number" %}
nullif(TRY_CAST(
  {% if reading.way == "," %}
  translate({{ cell }}, ',−.''’ ' || chr(160) || chr(8239), '.-')
  {% elif "grouped." in reading.shapes or "1,234" in reading.shapes or "grouped" in reading.shapes %}
  translate({{ cell }}, '−,''’ ' || chr(160) || chr(8239), '-')
  {% else %}
  {{ cell }}
  {% endif %}
AS DOUBLE), 'NaN')
{% elif reading.kind in ("date", "timestamp") %}
CAST(coalesce(
  {% if reading.way %}
  CASE WHEN NOT regexp_matches({{ cell }}, '^\d{4}') THEN {{ local_date(cell, reading.way) }} END,
  {% endif %}
  {% if "month name" in reading.shapes %}
  {{ named_date(cell) }},
  {% endif %}
  {% if "zoned" in reading.shapes %}
  CASE WHEN regexp_matches({{ cell }}, ':.*[-+]')
    THEN make_timestamp(epoch_us(TRY_CAST({{ cell }} AS TIMESTAMPTZ))) END,
  {% endif %}
  TRY_CAST({{ cell }} AS TIMESTAMP)
) AS {% if reading.kind == "date" %}DATE{% else %}TIMESTAMP{% endif %})
{% elif reading.numbers %}
CASE WHEN c{{ reading.numbers.rows.at }} IN ({{ reading.numbers.rows.names | lits }})
    AND NOT regexp_full_match({{ cell }}, '-?\d+')
  THEN CAST({{ value(reading.numbers) }} AS VARCHAR) ELSE {{ cell }} END
{% else %}
{{ cell }}
{% endif %}
{% endmacro %}
