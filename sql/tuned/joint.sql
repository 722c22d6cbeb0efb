{# Class counts of many candidate terms. Choosing among them needs no values, so a cell is just a
   number, which is far cheaper to group by than text. #}
{% set cells = [] %}
{% for aliases in terms %}
  {% set cell %}{% for alias in aliases %}{% if not loop.first %} + {% endif %}{{ alias }} * {{ base ** loop.index0 }}{% endfor %}{% endset %}
  {% do cells.append(cell) %}
{% endfor %}
Joint AS (
  SELECT j, cell, actual, SUM(n) AS freq
  FROM (
    SELECT j, {{ m.choose("j" | safe, cells) }} AS cell, actual, n
    FROM Coded t
    CROSS JOIN ({{ m.constants({"j": "integer"}, range(1, terms | length + 1) | batch(1) | list) | indent(2) }}) terms
    {{ d.fence }}
  ) t
  GROUP BY j, cell, actual
)
