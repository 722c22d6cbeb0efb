{% if by_quantile %}
-- Placed: the other values share the other bins evenly.
{% endif %}
SELECT {{ attribute }}, x,
  CASE WHEN alone = 1 THEN -CAST(ROW_NUMBER() OVER (PARTITION BY {{ attribute }} ORDER BY x) AS {{ DOUBLE }})
{% if by_quantile %}
    ELSE FLOOR((SUM(n * (1 - alone)) OVER (PARTITION BY {{ attribute }} ORDER BY x) - n / 2)
      * ({{ bins }} - SUM(alone) OVER (PARTITION BY {{ attribute }}))
      / SUM(n * (1 - alone)) OVER (PARTITION BY {{ attribute }}))
{% else %}
    ELSE 0
{% endif %}
  END AS bucket
FROM Marked
