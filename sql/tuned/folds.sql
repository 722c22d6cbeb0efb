{# Multiples of the square root of 2 spread evenly, and apart from the sample's golden ratio. #}
{% set key = d.mod("(%s + %d)" | safe % (d.mod("nbsql_key" | safe, prime), prime), prime) %}
{% set draw = d.mod("%s * 889516852" | safe % key, prime) %}
{% set fold %}CASE{% for n in range(1, folds) %} WHEN {{ draw }} < {{ prime * n // folds }} THEN {{ n }}{% endfor %} ELSE {{ folds }} END{% endset %}
{% if share %}
{% set each %}FLOOR(nbsql_weight / {{ folds }}){% endset %}
{% set part %}{{ each }} + CASE WHEN f.split = {{ fold }} THEN nbsql_weight - {{ folds }} * {{ each }} ELSE 0 END{% endset %}
-- Folded: a row that counts several times is dealt out among the folds, as its copies would be.
{% else %}
-- Folded: each row's fold. Its weights will come from the other folds.
{% endif %}
Folded AS (
  SELECT
{% for column in source.columns %}
    {{ m.cell(column) }},
{% endfor %}
{% if share %}
    nbsql_key, nbsql_class, f.split AS nbsql_split,
    {{ part }} AS nbsql_weight,
    {{ part }} AS {{ share.name | ident }}
  FROM {{ source.relation }} t
  CROSS JOIN ({{ m.constants({"split": "integer"}, range(1, folds + 1) | batch(1) | list) | indent }}) f
{% else %}
    nbsql_key, nbsql_class, {{ fold }} AS nbsql_split
  FROM {{ source.relation }} t
{% endif %}
)
