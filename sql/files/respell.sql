{# Gives the numbers or dates of some attributes of vertical rows their plain spelling. #}
UPDATE {{ table | ident }}
SET {{ respelled }} = CAST({{ typed_value | indent }} AS VARCHAR)
WHERE {{ attribute }} IN (SELECT unnest(from_json({{ names_as_json | lit }}, '["VARCHAR"]')))
  {# Whole numbers are plain already, and a double would round the long ones. #}
  AND NOT regexp_full_match({{ value }}, '-?\d+')
