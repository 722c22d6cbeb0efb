{# The values of vertical rows, with numbers and dates in their plain spelling. #}
{% from "files/cells.sql" import value as typed_value with context %}
ALTER TABLE {{ table | ident }} DROP COLUMN IF EXISTS plain;

ALTER TABLE {{ table | ident }} ADD COLUMN plain VARCHAR;

UPDATE {{ table | ident }} SET plain = c{{ value }};
{% for cast, attributes in by_cast.items() %}

UPDATE {{ table | ident }}
SET plain = CAST({{ typed_value(value, cast) | indent }} AS VARCHAR)
WHERE c{{ attribute }} IN (SELECT unnest(from_json({{ attributes | json_column(0) }}, '["VARCHAR"]')))
  {# Whole numbers are plain already, and a double would round the long ones. #}
  AND NOT regexp_full_match(c{{ value }}, '-?\d+');
{% endfor %}
