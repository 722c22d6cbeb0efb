{# Integer arithmetic is the one hash that every engine has. No product here reaches 2^63. #}
{% macro stir(x, step) %}
  {% set shifted %}({{ x }} + {{ seeds[0][step] if seeds | length == 1 else "nbsql_seed%d" | safe % step }}){% endset %}
  {% set factor %}({{ shifted }} * {{ (1103515245, 1664525, 22695477)[step - 1] }} + 48271){% endset %}
  {{ d.mod("%s * %s" | safe % (shifted, d.mod(factor, prime)), prime) }}
{% endmacro %}
{% set part %}{% if not folds %}PARTITION BY nbsql_split{% endif %}{% endset %}
{% set shuffled %}OVER ({{ part }} ORDER BY nbsql_draw3, {{ unit }}){% endset %}
{# Rows of one group tie, so they get one fold, or are all held out if the first of them is. #}
{% set by_place %}
  {% if folds %}
    {{ d.mod("(nbsql_turn - 1)" | safe, folds) }} + 1
  {% elif size >= 1 %}
    CASE WHEN nbsql_place <= {{ size | int }} THEN 1 ELSE 0 END
  {% else %}
    CASE WHEN nbsql_place = 1 OR nbsql_place <= COUNT(*) OVER ({{ part }}) * {{ size | lit }} + 0.5 THEN 1 ELSE 0 END
  {% endif %}
{% endset %}
{% set by_draw %}
  {% if folds %}
    {{ d.mod("nbsql_draw3" | safe, folds) }} + 1
  {% else %}
    CASE WHEN nbsql_draw3 < {{ (size * prime) | int }} THEN 1 ELSE 0 END
  {% endif %}
{% endset %}
-- Draw: a pseudo-random number for each row, from its key and the seed alone.
Draw AS (
  SELECT t.*, {% if seeds | length > 1 %}s.*, {% elif not folds %}1 AS nbsql_split, {% endif %}{{ d.mod("(%s + %d)" | safe % (d.mod(unit, prime), prime), prime) }} AS nbsql_draw0
  FROM {{ source.relation }} t
{% if seeds | length > 1 %}
  CROSS JOIN (
    {{ m.constants({"nbsql_split": "integer", "nbsql_seed1": "integer", "nbsql_seed2": "integer", "nbsql_seed3": "integer"}, seeds) | indent(2) }}
  ) s
{% endif %}
{% if d.fence %}
  {{ d.fence }}
{% endif %}
),
{% for step in (1, 2, 3) %}
Draw{{ step }} AS (
  SELECT t.*, {{ stir("nbsql_draw%d" | safe % (step - 1), step) }} AS nbsql_draw{{ step }}
  FROM Draw{% if step > 1 %}{{ step - 1 }}{% endif %} t
),
{% endfor %}
{% if exact is not false %}
Shuffled AS (
  SELECT t.*, RANK() {{ shuffled }} AS nbsql_place,
    DENSE_RANK() {{ shuffled }} AS nbsql_turn
  FROM Draw3 t
),
{% endif %}
-- Assigned: {% if folds %}each row's fold{% else %}whether each row is held out{% endif %}.
Assigned {{ d.inlined if exact is false else d.materialized }} (
  SELECT t.*,
{% if exact is none %}
    CASE WHEN MAX(nbsql_turn) OVER ({{ part }}) < {{ large }}
      THEN {{ by_place }}
      ELSE {{ by_draw }} END AS {% if folds %}nbsql_split{% else %}nbsql_held{% endif %}

{% else %}
    {{ by_place if exact else by_draw }} AS {% if folds %}nbsql_split{% else %}nbsql_held{% endif %}

{% endif %}
  FROM {% if exact is false %}Draw3{% else %}Shuffled{% endif %} t
)
