{# A row's slope in a strength is how its log loss changes with that strength. #}
SELECT 0 AS j, SUM(n * loss) AS loss,
{% for term in terms %}
  SUM(n * miss * {{ term }}) AS {{ term }}{{ comma(loop) }}
{% endfor %}
FROM Misses
