{# The one rule for bin edges. Reads Numbers (attribute, x). #}
{% set keys = "split, attribute" | safe if shape.split else "attribute" | safe %}
{% set all %}OVER (PARTITION BY {{ keys }}){% endset %}
{% set rising %}OVER (PARTITION BY {{ keys }} ORDER BY x){% endset %}
{% set count = "SUM(nbsql_weight)" | safe if weighted else "COUNT(*)" | safe %}
{% set edges = [] %}
{% macro among(names) %}
  x IS NOT NULL{% if cut and centred %} AND attribute IN ({{ names | lits }}){% endif %}
{% endmacro %}
{% if cut and rule != "range" %}
-- Spread: how often each number occurs.
Spread AS (
{% if folds %}
  SELECT s.split, attribute, x, SUM(n) AS n
  FROM (
    SELECT nbsql_split, attribute, x, CAST({{ count }} AS {{ d.double }}) AS n
    FROM Numbers WHERE {{ among(cut) }}
    GROUP BY nbsql_split, attribute, x
  ) f
  JOIN ({{ m.constants({"split": "integer"}, range(1, folds + 1) | batch(1) | list) | indent }}) s ON s.split <> f.nbsql_split
  GROUP BY s.split, attribute, x
{% else %}
  SELECT {% if shape.split %}nbsql_split AS split, {% endif %}attribute, x, CAST({{ count }} AS {{ d.double }}) AS n
  FROM Numbers WHERE {{ among(cut) }}
  GROUP BY {% if shape.split %}nbsql_split, {% endif %}attribute, x
{% endif %}
),
-- Marked: with few distinct values each gets a bin to itself{% if rule == "quantile" %}, and so does a very common one{% endif %}.
Marked AS (
  SELECT {{ keys }}, x, n,
    CASE WHEN COUNT(*) {{ all }} <= {{ bins }}{% if rule == "quantile" %} OR n * {{ bins }} >= SUM(n) {{ all }}{% endif %} THEN 1 ELSE 0 END AS alone
  FROM Spread
),
{% if rule == "quantile" %}
-- Placed: the other values share the other bins evenly.
{% endif %}
Placed AS (
  SELECT {{ keys }}, x,
    CASE WHEN alone = 1 THEN -ROW_NUMBER() {{ rising }}
{% if rule == "quantile" %}
      ELSE FLOOR((SUM(n * (1 - alone)) {{ rising }} - n / 2)
        * ({{ bins }} - SUM(alone) {{ all }}) / SUM(n * (1 - alone)) {{ all }})
{% else %}
      ELSE 0
{% endif %}
    END AS bucket
  FROM Marked
),
{% set part %}
SELECT {{ keys }}, COALESCE(x * {{ 0.49999 | lit }} + next_x * {{ 0.50001 | lit }}, {{ LARGEST | lit }}) AS high, {{ m.null("double") }} AS centre
FROM (SELECT p.*, LEAD(x) {{ rising }} AS next_x, LEAD(bucket) {{ rising }} AS next_bucket FROM Placed p) p
WHERE next_x IS NULL OR next_bucket <> bucket
{% endset %}
{% do edges.append(part) %}
{% endif %}
{% if cut and rule != "quantile" %}
{% set part %}
SELECT {{ keys }}, CASE WHEN step = {{ bins }} THEN {{ LARGEST | lit }} ELSE lowest + (highest - lowest) * (step + {{ 1e-6 | lit }}) / {{ bins }} END AS high, {{ m.null("double") }} AS centre
FROM (
{% if rule == "width" %}
  SELECT {{ keys }}, MIN(x) AS lowest, MAX(x) AS highest FROM Marked WHERE alone = 0 GROUP BY {{ keys }}
{% else %}
  SELECT {% if shape.split %}nbsql_split AS split, {% endif %}attribute, MIN(x) AS lowest, MAX(x) AS highest
  FROM Numbers WHERE {{ among(cut) }} GROUP BY {% if shape.split %}nbsql_split, {% endif %}attribute
{% endif %}
) r
CROSS JOIN ({{ m.constants({"step": "integer"}, range(1, bins + 1) | batch(1) | list) }}) s
{% endset %}
{% do edges.append(part) %}
{% endif %}
{% if centred %}
{% set part %}
SELECT {% if shape.split %}nbsql_split AS split, {% endif %}attribute, {{ LARGEST | lit }} AS high, AVG(x) AS centre
FROM Numbers WHERE {{ among(centred) }}
GROUP BY {% if shape.split %}nbsql_split, {% endif %}attribute
{% endset %}
{% do edges.append(part) %}
{% endif %}
{% if given %}
{% set part %}
SELECT * FROM (
  {{ m.constants(dict({"split": "integer"} if shape.split else {}, attribute="text", high="double", centre="double"), given) | indent }}
) g
{% endset %}
{% do edges.append(part) %}
{% endif %}
-- Edges: the top of each bin, just past halfway to the next value so that rounding cannot move a value across.
Edges AS (
  {{ edges | join("\nUNION\n") | indent }}
),
Bins AS (
  SELECT {{ keys }},
    CASE WHEN centre IS NULL THEN {{ d.integer_text("ROW_NUMBER() OVER (PARTITION BY %s ORDER BY high)" | safe % keys) }} ELSE {{ NOTHING | lit }} END AS val,
    COALESCE(LAG(high) OVER (PARTITION BY {{ keys }} ORDER BY high), {{ (-LARGEST) | lit }}) AS low, high, centre
  FROM Edges
)
