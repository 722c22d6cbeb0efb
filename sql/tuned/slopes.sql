{% from "tuned/stage.sql" import stage %}
{% set kept, offsets, addends = ["nbsql_row", "actual", "n", "k"], [], [] %}
{% for weight in prior[1:] %}{% do offsets.append((weight - prior[0]) | lit) %}{% endfor %}
{% for term, strength in numbered(strengths) %}
  {% do kept.append("term%d" % term) %}
  {% if strength > 0 %}{% do addends.append("%s * term%d" | safe % (strength | lit, term)) %}{% endif %}
{% endfor %}

{# With two classes there is only one to go over, which saves a sort. #}
{% macro over_classes(aggregate, x) %}
  {% if prior | length > 2 %}
    {{ aggregate | safe }}({{ x }}) OVER (PARTITION BY nbsql_row)
  {% else %}
    {{ x }}
  {% endif %}
{% endmacro %}

{% set score, zero = "score" | safe, 0.0 | lit %}
{% set error %}{{ m.odds(score) }} / total - CASE WHEN k = actual THEN 1 ELSE 0 END{% endset %}
{% set loss %}(best + {{ d.ln("total" | safe) }}) / {{ offsets | length }} - CASE WHEN k = actual THEN score ELSE 0 END{% endset %}
-- Scored: the class's score under these strengths, where the first class's is 0.
{{ stage("Scored", kept, {"score": m.sum([m.choose("k" | safe, offsets, 2)] + addends)}, "Looked t") }},
Best AS (
  SELECT t.*, {{ m.greatest([zero, over_classes("MAX", score)]) }} AS best FROM Scored t
),
Odds AS (
  SELECT t.*, {{ m.odds(zero) }} + {{ over_classes("SUM", m.odds(score)) }} AS total FROM Best t
),
-- Misses: the class's probability, less 1 if it is the true one, and its share of the row's log loss.
{{ stage("Misses", kept, {"miss": error, "loss": loss}, "Odds t") }}
