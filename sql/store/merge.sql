{# The stored counts plus, or minus, the new ones. #}
{% set keys %}attribute, val{% if shape.pairs %}, given{% endif %}, class{% endset %}
{% set sums = ["freq" | safe] + ["total" | safe, "squares" | safe] * shape.moments %}
-- Merged: the stored counts {% if sign > 0 %}plus{% else %}less{% endif %} these.
Merged AS (
  SELECT {{ keys }}, CASE{% if shape.moments and sign < 0 %}

    WHEN SUM(squares) * SUM(freq) < SUM(total) * SUM(total) * 0.999999 OR SUM(squares) < MAX(squares) * 1e-9
    THEN {{ m.fail("These values are too far from the rest to take out of a Gaussian feature. Fit again.", "COUNT(*)" | safe) }}
   {% endif %} WHEN SUM(freq) > 0 THEN SUM(freq)
    ELSE {{ m.fail("These rows hold more than the model has learned. Nothing was forgotten.", "COUNT(*)" | safe) }} END AS freq{% for name in sums[1:] %}, SUM({{ name }}) AS {{ name }}{% endfor %}

  FROM (
    SELECT {{ keys }}, {{ sums | join }} FROM {{ stored | ident }}
    UNION ALL
    SELECT {{ keys }}{% for name in sums %}, {{ sign }} * {{ name }}{% endfor %} FROM AttrClass
  ) u
  WHERE {{ guard | indent(2) }}
  GROUP BY {{ keys }}
  HAVING ABS(SUM(freq)) > 1e-9
)
