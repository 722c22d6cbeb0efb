{# Counts the cells of each column or attribute by how they are spelled. Common shapes come first, for speed. #}
SELECT
  subject,
  CASE
    WHEN cell = '0' OR cell = '1' THEN 'bit'
    {# Of the cells that begin with a letter, only one like Jan 31, 2024 needs a pattern. #}
    WHEN cell >= 'A' AND cell < '{' AND cell NOT LIKE '%, ____' THEN CASE
      WHEN strlen(cell) > 5 THEN 'text'
      WHEN lower(cell) IN ('true', 'false') THEN 'true or false'
      WHEN lower(cell) IN ({{ truth_words | lits }}) THEN 'yes or no'
      WHEN lower(cell) IN ({{ missing_marks | lits }}) THEN 'missing'
      ELSE 'text'
    END
    WHEN cell = '0.0' OR cell = '1.0' THEN 'bit.0'
    WHEN NOT contains(cell, '.') AND regexp_full_match(cell, '-?[1-9]\d{0,17}') THEN 'integer'
    WHEN cell LIKE '%.___' AND regexp_full_match(cell, '[-+]?[1-9]\d{0,2}\.\d{3}') THEN '1.234'
    WHEN regexp_full_match(cell, '[-+]?(?:\d+\.\d*|\.\d+)(?:[eE][-+]?[0-2]?\d{1,2}|e-3\d\d)?') THEN '.'
    WHEN lower(cell) IN ({{ missing_marks | lits }}) THEN 'missing'
    WHEN NOT regexp_matches(cell, '\d') THEN 'text'
    WHEN regexp_full_match(cell, '\+?0\d+|\d{19,}') THEN 'code'

    {# Thousands may be set apart by a comma, a point, an apostrophe, or one of three spaces. #}
    WHEN regexp_full_match(cell, '[-+−]?(?:\d+(?:[eE][-+]?[0-2]?\d{1,2})?|\d{1,3}(?:[''’ \x{A0}\x{202F}]\d{3})+)')
      THEN 'grouped'
    WHEN regexp_full_match(cell, '[-+−]?[1-9]\d{0,2},\d{3}') THEN '1,234'
    WHEN regexp_full_match(cell, '[-+−]?\d*,\d+(?:[eE][-+]?\d{1,2})?') THEN ','
    WHEN regexp_full_match(cell, '[-+−]?(?:\d+|\d{1,3}(?:[,''’ \x{A0}\x{202F}]\d{3})+)(?:\.\d+)?') THEN 'grouped.'
    WHEN regexp_full_match(cell, '[-+−]?\d{1,3}(?:[.''’ \x{A0}\x{202F}]\d{3})+(?:,\d+)?') THEN 'grouped,'

    {# Dates: 2024-01-31, then 31/01/2024, then 31 Jan 2024. #}
    WHEN regexp_full_match(cell, '\d{4}[-/]\d\d?[-/]\d\d?(?:[ T]\d.*)?') THEN CASE
      WHEN regexp_matches(cell, ':.*[-+]') AND TRY_CAST(cell AS TIMESTAMPTZ) IS NOT NULL THEN 'zoned'
      WHEN TRY_CAST(cell AS TIMESTAMP) IS NOT NULL THEN 'date'
      ELSE 'text'
    END
    WHEN regexp_full_match(cell, '\d\d?(?:[-./]\d\d?[-./]\d{4}|/\d\d?/\d\d)(?: .*)?') THEN CASE
      WHEN {{ day_first_date }} IS NULL THEN if({{ month_first_date }} IS NULL, 'text', 'mdy')
      WHEN contains(cell, '.') OR {{ month_first_date }} IS NULL THEN 'dmy'
      ELSE 'dmy or mdy'
    END
    WHEN regexp_full_match(cell, '\d\d?[- ]\pL{3,9}[- ]\d{2,4}|\pL{3,9} \d\d?, \d{4}')
      THEN if({{ month_name_date }} IS NULL, 'text', 'month name')

    {# Durations and times of day: 3 days, 1 days 02:00:00, 10:30, and then 1:30 PM. #}
    WHEN regexp_full_match(cell, '-?\d{1,6} days?|(?:-?\d{1,6} days?,? )?[-+]?\d{1,6}:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?')
      THEN 'time'
    WHEN regexp_full_match(cell, '(?:0?[1-9]|1[0-2]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?\pZ?[AaPp][Mm]') THEN 'time'

    {# A number with a currency, a unit or brackets. #}
    WHEN regexp_full_match(cell, '[-(\p{Sc} ]*\d[\d.,\pZ]*(?:[-%)\p{Sc}]|\pZ[\pL°/]{1,4})?')
      AND regexp_matches(cell, '[^\d., ]') THEN 'amount'
    ELSE 'text'
  END AS shape,
  min(data_row) AS first_row,
  arg_min(cell, data_row) AS first_cell,
  count(*) AS cells,
  bool_or(contains(cell, ':')) AS has_time
FROM (
  {{ cells | indent }}
)
WHERE cell IS NOT NULL
GROUP BY subject, shape
