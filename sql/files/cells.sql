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

{% macro missing_mark(cell) %}
lower({{ cell }}) IN ({{ MISSING_MARKS | lits }})
{% endmacro %}

{# 10:30, 10:30:00.5 PM, 36:00:00, or with days before it as pandas and Python write durations. #}
{% macro seconds(cell) %}
{% set clock = "(\\d+):(\\d\\d):?([\\d.]*)" %}
{% set hours %}TRY_CAST(regexp_extract({{ cell }}, {{ clock | lit }}, 1) AS DOUBLE){% endset %}
CASE WHEN regexp_matches({{ cell }}, '\d') THEN round(
  86400 * coalesce(TRY_CAST(regexp_extract({{ cell }}, '^(-?\d+) day', 1) AS DOUBLE), 0)
  + if(regexp_matches({{ cell }}, '-\d+:'), -1, 1) * (
    3600 * CASE lower(right({{ cell }}, 2))
      WHEN 'am' THEN {{ hours }} % 12
      WHEN 'pm' THEN {{ hours }} % 12 + 12
      ELSE coalesce({{ hours }}, 0)
    END
    + 60 * coalesce(TRY_CAST(regexp_extract({{ cell }}, {{ clock | lit }}, 2) AS DOUBLE), 0)
    + coalesce(TRY_CAST(regexp_extract({{ cell }}, {{ clock | lit }}, 3) AS DOUBLE), 0)
  ),
  6
) END
{% endmacro %}

{# Every cell is known to be readable or a mark for "missing", which the casts turn into NULL. #}
{% macro value(at, cast) %}
{% set cell %}c{{ at }}{% endset %}
{% if cast.kind == "integer" %}
TRY_CAST({{ cell }} AS BIGINT)
{% elif cast.kind == "boolean" %}
CASE
  WHEN lower({{ cell }}) IN ({{ TRUE_WORDS | lits }}) THEN true
  WHEN lower({{ cell }}) IN ({{ FALSE_WORDS | lits }}) THEN false
END
{% elif cast.way == "time" %}
{{ seconds(cell) }}
{% elif cast.kind == "number" %}
nullif(TRY_CAST(
  {% if cast.way == "," %}
  translate({{ cell }}, ',−.''’ ' || chr(160) || chr(8239), '.-')
  {% elif "grouped." in cast.shapes or "1,234" in cast.shapes or "grouped" in cast.shapes %}
  translate({{ cell }}, '−,''’ ' || chr(160) || chr(8239), '-')
  {% else %}
  {{ cell }}
  {% endif %}
AS DOUBLE), 'NaN')
{% elif cast.kind in ("date", "timestamp") %}
CAST(coalesce(
  {% if cast.way %}
  CASE WHEN NOT regexp_matches({{ cell }}, '^\d{4}') THEN {{ local_date(cell, cast.way) }} END,
  {% endif %}
  {% if "month name" in cast.shapes %}
  {{ named_date(cell) }},
  {% endif %}
  {% if "zoned" in cast.shapes %}
  CASE WHEN regexp_matches({{ cell }}, ':.*[-+]')
    THEN make_timestamp(epoch_us(TRY_CAST({{ cell }} AS TIMESTAMPTZ))) END,
  {% endif %}
  TRY_CAST({{ cell }} AS TIMESTAMP)
) AS {% if cast.kind == "date" %}DATE{% else %}TIMESTAMP{% endif %})
{% elif "missing" in cast.shapes %}
CASE WHEN NOT {{ missing_mark(cell) }} THEN {{ cell }} END
{% else %}
{{ cell }}
{% endif %}
{% endmacro %}
