{# The same Fit and Odds as fit_vertical.sql, with a column for each class and no regrouping. #}
{% import "score/lookups.sql" as lookup %}
{% set scores, rivals = [], [] %}
{% for label in classes %}
  {% do scores.append("s%d" | safe % loop.index) %}
  {% if not cutoff or label != positive %}{% do rivals.append(scores[-1]) %}{% endif %}
{% endfor %}
-- Fit: for each class, the log prior plus the sum of the logs.
Fit AS (
  SELECT
{% for alias, value in carry.items() %}
    {{ "t." | safe + alias if staged else value }} AS {{ alias }},
{% endfor %}
{% for score in scores %}
{% set k, terms = loop.index0, [] %}
{% for each in lookups if k >= each.first_class %}{% do terms.append(lookup.weight(each, k, staged)) %}{% endfor %}
    {{ m.sum(terms) | indent(2) }} AS {{ score }}{{ comma(loop) }}
{% endfor %}
  FROM {{ "Coded" | safe if staged else source.relation | indent }} t
{% if lookups | selectattr("joined") | list %}
  {{ lookup.joins(lookups, classes, weights, staged) | indent }}
{% endif %}
{% if d.fence or d.union_fence %}
  {{ m.fence(carry | length + scores | length) }}
{% endif %}
),
Best AS (
  SELECT t.*, {% if cutoff %}{{ m.greatest(rivals) }} AS rival, {% endif %}{{ m.greatest(scores) }} AS best FROM Fit t
{% if d.fence and scores | length > 4 %}
  {{ d.fence }}
{% endif %}
),
-- Odds: the highest score wins, and a tie goes to the greatest class.
Odds AS (
  SELECT t.*,
{% set odds = [] %}
{% for score in scores %}{% do odds.append(m.odds(score)) %}{% endfor %}
    {{ m.sum(odds) | indent(2) }} AS total,
{% if cutoff %}
    {{ classes.index(positive) + 1 }} AS positive, {{ scores[classes.index(positive)] }} AS positive_score,
{% endif %}
    CASE
{% for score in rivals | reverse %}
      WHEN {{ score }} >= {% if cutoff %}rival{% else %}best{% endif %} - {{ TIE | lit }} THEN {{ scores.index(score) + 1 }}
{% endfor %}
    END AS highest
  FROM Best t
{% if d.fence and reused %}
  {{ d.fence }}
{% endif %}
)
