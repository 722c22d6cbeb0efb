-- Merged: the new counts, unless one breaks a rule.
SELECT {{ shape.cell }}, class,
  CASE fault
{% for number, refusal in refusals.items() %}
    WHEN {{ number }} THEN {{ refusal }}
{% endfor %}
    ELSE freq
  END AS freq{% if shape.moments %}, total, squares{% endif +%}
FROM Judged
