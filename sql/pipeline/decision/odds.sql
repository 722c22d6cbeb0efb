{# On ClickHouse, x.* could mean a column x of the result, so no name that a user might have is starred. #}
-- Odds: the highest score wins, and a tie goes to the greatest class.
SELECT {% if carried %}{{ carried | join }}, {% endif %}nbsql_odds.*
FROM (
  SELECT nbsql_row, MAX(t.best) AS best, SUM({{ odds }}) AS total,
{% for label in wanted %}
    MAX(CASE WHEN class = {{ label }} THEN score END) AS s{{ loop.index }},
{% endfor %}
{% for place in places %}
    MAX(CASE WHEN by_score = {{ place }} THEN class_rank END) AS likeliest{{ place }},
    MAX(CASE WHEN by_score = {{ place }} THEN score END) AS likeliest{{ place }}_score,
{% endfor %}
{% if costs %}
    MAX(CASE WHEN by_cost = 1 THEN class_rank END) AS cheapest,
    MAX(CASE WHEN by_cost = 1 THEN score END) AS cheapest_score,
{% endif %}
{% if cutoff %}
    MAX(t.rival) AS rival, MAX(t.positive * class_rank) AS positive,
    MAX(CASE WHEN t.positive = 1 THEN score END) AS positive_score,
    MAX(CASE WHEN t.positive = 0 AND {{ is_highest }} THEN class_rank END) AS highest
{% else %}
    MAX(CASE WHEN {{ is_highest }} THEN class_rank END) AS highest
{% endif %}
  FROM {{ rows }} t GROUP BY nbsql_row
) nbsql_odds
{% if joins_rows %}
JOIN Numbered t ON nbsql_odds.nbsql_row = t.nbsql_row
{% endif %}
