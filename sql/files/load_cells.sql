{# A file's cells are kept as text, in columns c0, c1 and so on. #}
CREATE OR REPLACE TABLE {{ table | ident }} AS
SELECT
{% for cell in cells %}
  {# Most cells are bare ASCII, which is much quicker to test for than to clean. #}
  CASE
    WHEN {{ cell }} >= '!' AND NOT suffix({{ cell }}, ' ') AND strlen({{ cell }}) = length({{ cell }})
    THEN {{ cell }}
    ELSE nullif(trim(nfc_normalize({{ cell }})), '')
  END AS {{ cell }}{{ comma(loop) }}
{% endfor %}
FROM (
  {{ rows | indent }}
) AS file_rows ({{ cells | join }})
