{# From scores to a decision, for both forms of Fit. The 1e-12 keeps rounding from deciding. #}
{% set positive %}{{ m.odds("positive_score" | safe) }} / total{% endset %}
{% set reached %}{{ positive }} >= {{ ((cutoff or 0) * (1 - 1e-12)) | lit }}{% endset %}
{% set probability %}
  {% if cutoff %}
    CASE WHEN {{ reached }} THEN {{ positive }} ELSE {{ m.odds("rival" | safe) }} / total END
  {% else %}
    1 / total
  {% endif %}
{% endset %}
{% set winner %}
  {% if cutoff %}
    CASE WHEN {{ reached }} THEN positive ELSE highest END
  {% else %}
    highest
  {% endif %}
{% endset %}
{% macro unless_ruled_out(value) %}
  {% if can_rule_out %}
    CASE WHEN best > {{ (RULED_OUT / 2) | lit }} THEN {{ value }} END
  {% else %}
    {{ value }}
  {% endif %}
{% endmacro %}
{% if threshold %}
{% set winner %}CASE WHEN {{ probability }} >= {{ (threshold - 1e-12) | lit }} THEN {{ winner }} END{% endset %}
{% endif %}
-- Decision: the winner and its probability.
Decision AS (
  SELECT t.*,
    {{ unless_ruled_out(winner) }} AS winner,
    {{ unless_ruled_out(probability) }} AS probability
  FROM Odds t
)
