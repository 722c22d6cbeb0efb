{# Names the way in which `cell` is spelled. Common shapes come first, for speed. #}
{% from "files/cells.sql" import local_date, missing_mark, named_date %}
{% macro like(pattern) %}regexp_full_match(cell, {{ pattern | lit }}){% endmacro %}

{% macro shape() %}
{% set cell %}cell{% endset %}
{% set gap = "['’ \\x{A0}\\x{202F}]" %}
{% set exponent = "(?:[eE][-+]?\\d{1,2})?" %}
{% set days = "-?\\d{1,6} days?" %}
{% set minutes = ":[0-5]\\d(?::[0-5]\\d(?:\\.\\d+)?)?" %}
  CASE
    WHEN cell = '0' OR cell = '1' THEN 'bit'
    {# Of the cells that begin with a letter, only one like Jan 31, 2024 needs a pattern. #}
    WHEN cell >= 'A' AND cell < '{' AND cell NOT LIKE '%, ____' THEN CASE
      WHEN strlen(cell) > 5 THEN 'text'
      WHEN lower(cell) IN ('true', 'false') THEN 'true or false'
      WHEN lower(cell) IN ({{ TRUE_WORDS | lits }}, {{ FALSE_WORDS | lits }}) THEN 'yes or no'
      WHEN {{ missing_mark(cell) }} THEN 'missing'
      ELSE 'text'
    END
    WHEN cell = '0.0' OR cell = '1.0' THEN 'bit.0'
    WHEN NOT contains(cell, '.') AND {{ like("-?[1-9]\\d{0,17}") }} THEN 'integer'
    WHEN cell LIKE '%.___' AND {{ like("[-+]?[1-9]\\d{0,2}\\.\\d{3}") }} THEN '1.234'
    WHEN {{ like("[-+]?(?:\\d+\\.\\d*|\\.\\d+)(?:[eE][-+]?[0-2]?\\d{1,2}|e-3\\d\\d)?") }} THEN '.'
    WHEN {{ missing_mark(cell) }} THEN 'missing'
    WHEN NOT regexp_matches(cell, '\d') THEN 'text'
    WHEN {{ like("\\+?0\\d+|\\d{19,}") }} THEN 'code'
    WHEN {{ like("[-+−]?(?:\\d+(?:[eE][-+]?[0-2]?\\d{1,2})?|\\d{1,3}(?:" + gap + "\\d{3})+)") }} THEN 'grouped'
    WHEN {{ like("[-+−]?[1-9]\\d{0,2},\\d{3}") }} THEN '1,234'
    WHEN {{ like("[-+−]?\\d*,\\d+" + exponent) }} THEN ','
    WHEN {{ like("[-+−]?(?:\\d+|\\d{1,3}(?:(?:,|" + gap + ")\\d{3})+)(?:\\.\\d+)?") }} THEN 'grouped.'
    WHEN {{ like("[-+−]?\\d{1,3}(?:(?:\\.|" + gap + ")\\d{3})+(?:,\\d+)?") }} THEN 'grouped,'
    WHEN {{ like("\\d{4}[-/]\\d\\d?[-/]\\d\\d?(?:[ T]\\d.*)?") }} THEN CASE
      WHEN regexp_matches(cell, ':.*[-+]') AND TRY_CAST(cell AS TIMESTAMPTZ) IS NOT NULL THEN 'zoned'
      WHEN TRY_CAST(cell AS TIMESTAMP) IS NOT NULL THEN 'date'
      ELSE 'text'
    END
    WHEN {{ like("\\d\\d?(?:[-./]\\d\\d?[-./]\\d{4}|/\\d\\d?/\\d\\d)(?: .*)?") }} THEN CASE
      WHEN {{ local_date(cell, "dmy") }} IS NULL
        THEN if({{ local_date(cell, "mdy") }} IS NULL, 'text', 'mdy')
      WHEN contains(cell, '.') OR {{ local_date(cell, "mdy") }} IS NULL THEN 'dmy'
      ELSE 'dmy or mdy'
    END
    WHEN {{ like("\\d\\d?[- ]\\pL{3,9}[- ]\\d{2,4}|\\pL{3,9} \\d\\d?, \\d{4}") }}
      THEN if({{ named_date(cell) }} IS NULL, 'text', 'month name')
    WHEN {{ like(days + "|(?:" + days + ",? )?[-+]?\\d{1,6}" + minutes) }} THEN 'time'
    WHEN {{ like("(?:0?[1-9]|1[0-2])" + minutes + "\\pZ?[AaPp][Mm]") }} THEN 'time'
    WHEN {{ like("[-(\\p{Sc} ]*\\d[\\d.,\\pZ]*(?:[-%)\\p{Sc}]|\\pZ[\\pL°/]{1,4})?") }}
      AND regexp_matches(cell, '[^\d., ]') THEN 'amount'
    ELSE 'text'
  END
{% endmacro %}
