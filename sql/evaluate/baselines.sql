{# The rules of evaluate/baselines.py. #}
-- Baselines: the best guesses that ignore the row. A tie goes to the greatest class.
SELECT k.*,
{% if costs %}
  FIRST_VALUE(class) OVER ({{ shape.per_split }}ORDER BY merit DESC, class_rank DESC) AS cheapest,
{% endif %}
  FIRST_VALUE(class_rank) OVER ({{ shape.per_split }}ORDER BY base_rate DESC, class_rank DESC) AS commonest
FROM Shares k
