-- Odds: the highest score wins, and a tie goes to the greatest class.
SELECT t.*,
  {{ total | indent }} AS total,
{% if positive %}
  {{ positive }} AS positive, s{{ positive }} AS positive_score,
{% endif %}
  CASE
{% for rank, is_highest in contenders.items() %}
    WHEN {{ is_highest }} THEN {{ rank }}
{% endfor %}
  END AS highest
FROM Best t
