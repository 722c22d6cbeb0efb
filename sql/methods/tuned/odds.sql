-- Odds: of each class against the best one, and how far the actual class falls short of that.
SELECT {{ key }}, {{ outcome | join }},
{% for each in odds %}
  {{ each }} AS o{{ loop.index }},
{% endfor %}
  best - {{ actual_score }} AS shortfall
{# Without an alias, BigQuery would take `best` for the whole row. #}
FROM Best b
