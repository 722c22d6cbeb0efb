{# The rules of update and forget, live and in scripts. The numbers are those of pipeline/update.py. #}
-- Judged: the number of a rule that the new count breaks, if any.
SELECT s.*,
  CASE
    WHEN freq < 0 THEN {{ faults.TOO_MUCH }}
{% if sign < 0 %}
    -- No class can have more cells of a column than it has rows.
    WHEN SUM(CASE WHEN {{ is_one_to_a_row }} THEN freq ELSE 0 END) OVER (PARTITION BY class, attribute)
      > SUM(CASE WHEN attribute = {{ PRIOR }} THEN freq ELSE 0 END) OVER (PARTITION BY class) * 1.000000001
      OR MAX(CASE WHEN attribute = {{ PRIOR }} THEN 1 ELSE 0 END) OVER (PARTITION BY class) = 0
      THEN {{ faults.TOO_MUCH }}
  {% if shape.moments %}
    WHEN ABS(squares) < stored_squares * 1e-9 THEN {{ faults.IMPRECISE }}
    WHEN squares * freq < total * total * 0.999999 THEN {{ faults.TOO_MUCH }}
  {% endif %}
{% elif class_number %}
    -- A new class cannot be a stored number in another spelling, as 1.0 is of 1.
    WHEN is_stored = 0 AND {{ class_number }} IS NOT NULL
      AND MAX(is_stored) OVER (PARTITION BY {{ class_number }}) = 1 THEN {{ faults.RESPELT }}
{% endif %}
    ELSE 0
  END AS fault
FROM Summed s
