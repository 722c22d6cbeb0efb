{% if by_quantile %}
-- Marked: with few distinct values each gets a bin to itself, and so does a very common one.
{% else %}
-- Marked: with few distinct values each gets a bin to itself.
{% endif %}
SELECT {{ attribute }}, x, n,
  CASE WHEN COUNT(*) OVER (PARTITION BY {{ attribute }}) <= {{ bins }}
{% if by_quantile %}
    OR n * {{ bins }} >= SUM(n) OVER (PARTITION BY {{ attribute }})
{% endif %}
    THEN 1 ELSE 0 END AS alone
FROM Spread
