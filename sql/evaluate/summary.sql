{# One pass gives both summaries. Part 0 is the confusion matrix with its log loss. Part k is a
   histogram of class k's probability, on a scale that stays fine near 0 and near 1. #}
{% set scores = [] %}
{% for label in classes %}{% do scores.append("s%d" | safe % loop.index) %}{% endfor %}
Parts AS (
  SELECT k, split, actual, winner, {% if weighted %}n, {% endif %}best, total,
    {{ m.choose("CASE WHEN k = 0 THEN actual ELSE k END" | safe, scores) }} AS score
  FROM (SELECT * FROM Decision {{ d.fence }}) t
  CROSS JOIN ({{ m.constants({"k": "integer"}, range(classes | length + 1) | batch(1) | list) | indent }}) parts
  {{ d.fence }}
),
Chances AS (
  SELECT k, split, actual, winner, {% if weighted %}n, {% endif %}{{ m.odds("score" | safe) }} / total AS p FROM Parts {{ d.fence }}
),
{% set far = m.greatest(["CASE WHEN p < 0.5 THEN p ELSE 1 - p END" | safe, 1e-300 | lit]) %}
Bucketed AS (
  SELECT k, {% if weighted %}n, {% endif %}

    CASE WHEN k = 0 THEN split ELSE 0 END AS split,
    CASE WHEN k = 0 OR actual = k THEN actual ELSE 0 END AS actual,
    CASE WHEN k = 0 THEN winner
      ELSE {{ m.whole("FLOOR(CASE WHEN p < 0.5 THEN -%d ELSE %d END * %s + 0.5)" | safe % (resolution, resolution, d.ln("1 + %s" | safe % d.ln("1 / %s - 1" | safe % far)))) }} END AS outcome,
    CASE WHEN k = 0 THEN -{{ d.ln(m.greatest(["p" | safe, 1e-15 | lit])) }} ELSE p END AS amount
  FROM Chances
),
Summary AS (
  SELECT k, split, actual, outcome, {% if weighted %}SUM(n) AS freq, SUM(n * CASE WHEN amount > 1e-200 THEN amount ELSE 0 END){% else %}COUNT(*) AS freq, SUM(amount){% endif %} AS amount
  FROM Bucketed GROUP BY k, split, actual, outcome
)
