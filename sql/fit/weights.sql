{# All of the model's mathematics: counts in, log weights out. #}
{% set split %}{% if shape.split %}split,{% endif %}{% endset %}
{% set keys = ["split" | safe] * shape.split + ["attribute" | safe, "val" | safe] + ["given" | safe] * shape.pairs %}
{% set of_class %}OVER (PARTITION BY {{ keys | reject("eq", "val") | join }}, class){% endset %}
{% set of_value %}OVER (PARTITION BY {{ keys | join }}){% endset %}
{% set gaussians = spec.treated("gaussian") %}
{% set multinomial, bernoulli = spec.treated("multinomial"), spec.treated("bernoulli") %}
{% set pairs = spec.pairs | map(attribute="name") | list %}
{% set floors = "floor" in (spec.smoothing, spec.word_smoothing) %}

{% macro smooth(rule, alpha) %}
  {% if rule == "laplace" %}
    (n + {{ alpha | lit }}) / (class_rows + {{ alpha | lit }} * distinct_values)
  {% elif rule == "mccaffrey" %}
    (n + 1) / (class_rows + {% if spec.long %}(SELECT COUNT(DISTINCT attribute) FROM Grid){% else %}{{ spec.features | length }}{% endif %})
  {% elif rule == "none" %}
    n / class_rows
  {% elif rule == "fixed-floor" %}
    CASE WHEN n > 0 THEN n / class_rows ELSE {{ spec.floor | lit }} END
  {% else %}
    {% set rarest %}MIN(CASE WHEN seen > 0 THEN n / class_rows END) {{ of_value }}{% endset %}
    CASE WHEN n > 0 THEN n / class_rows
      ELSE {{ m.least([spec.floor | lit, "1 / class_rows" | safe, rarest]) }} END
  {% endif %}
{% endmacro %}

{% macro row(weight, probability=none, mean=none, curve=none) %}
  {{ keys | join }}, class, {% if probability %}{{ probability }} AS {% endif %}probability, {{ weight }} AS weight{% if shape.moments %}, {{ mean or m.null("double") }} AS mean, {{ curve or m.null("double") }} AS curve{% endif %}
{% endmacro %}

{% set ln = d.ln("probability" | safe) %}
-- Grid: every known value with every class, including the pairs that never occurred.
Grid AS (
  SELECT v.{{ keys | join(", v.") }}, k.class, v.pooled, CAST(COALESCE(c.freq, 0) AS {{ d.double }}) AS seen{% if gaussians %},
    v.pooled_total, v.pooled_squares, c.total, c.squares{% endif %}

  FROM (
    SELECT {{ keys | join }}, CAST(SUM(freq) AS {{ d.double }}) AS pooled{% if gaussians %}, SUM(total) AS pooled_total, SUM(squares) AS pooled_squares{% endif %}

    FROM {{ counts }} WHERE attribute <> {{ PRIOR | lit }} GROUP BY {{ keys | join }}
  ) v
  {% if shape.split %}
  JOIN {{ classes }} k ON k.split = v.split
  {% else %}
  CROSS JOIN {{ classes }} k
  {% endif %}
  LEFT JOIN {{ counts }} c ON {% for key in keys %}c.{{ key }} = v.{{ key }} AND {% endfor %}c.class = k.class
),
-- Totals: the fraction's two sides. A class with no values of an attribute borrows everyone's.
Totals AS (
  SELECT {{ keys | join }}, class, seen,
    CASE WHEN SUM(seen) {{ of_class }} > 0 THEN seen ELSE pooled END AS n,
{% if "laplace" == spec.smoothing or multinomial %}
    COUNT(*) {{ of_class }} AS distinct_values,
{% endif %}
{% if pairs %}
    SUM(seen) {{ of_class }} AS parent_rows,
{% endif %}
    COALESCE(NULLIF(SUM(seen) {{ of_class }}, 0), SUM(pooled) {{ of_class }}) AS class_rows
  FROM Grid
{% if gaussians %}
  WHERE attribute NOT IN ({{ gaussians | lits }})
{% endif %}
),
{% if spec.smoothing == "floor" %}
-- Smoothed: P(value | class). Zero becomes the floor, kept under what one sighting would earn.
{% else %}
-- Smoothed: P(value | class).
{% endif %}
Smoothed AS (
  SELECT {{ keys | join }}, class,
{% if multinomial or bernoulli %}
    CASE
{% if multinomial %}
      WHEN attribute IN ({{ multinomial | lits }}) THEN {{ smooth(spec.word_smoothing, spec.word_alpha) }}
{% endif %}
{% if bernoulli %}
      WHEN attribute IN ({{ bernoulli | lits }}) THEN (n + {{ spec.word_alpha | lit }})
        / (MAX(CASE WHEN val = {{ NOTHING | lit }} THEN n END) {{ of_class }} + 2 * {{ spec.word_alpha | lit }})
{% endif %}
      ELSE {{ smooth(spec.smoothing, spec.alpha) }}
    END AS probability
{% else %}
    {{ smooth(spec.smoothing, spec.alpha) }} AS probability
{% endif %}
  FROM Totals
{% if pairs %}
  WHERE attribute NOT IN ({{ pairs | lits }})
{% endif %}
),
{% if gaussians %}
-- Bells: each class's mean and sample variance, which is kept above a billionth of the column's.
Spreads AS (
  SELECT {{ keys | join }}, class,
    CASE WHEN seen > 0 THEN total / seen ELSE pooled_total / pooled END AS mean,
    CASE WHEN seen > 1 THEN (squares - total * total / seen) / (seen - 1) END AS within,
    (pooled_squares - pooled_total * pooled_total / pooled) / NULLIF(pooled - 1, 0) AS overall
  FROM Grid
  WHERE attribute IN ({{ gaussians | lits }}) AND pooled > 1
    AND pooled_squares - pooled_total * pooled_total / pooled > pooled_squares * {{ 1e-12 | lit }}
),
Bells AS (
  SELECT s.*, {{ m.greatest(["COALESCE(within, overall)" | safe, "overall * 1e-9" | safe]) }} AS spread FROM Spreads s
),
{% endif %}
{% if pairs %}
-- Paired: P(value | parents, class), shrunk toward P(value | class) as if by five rows.
Paired AS (
  SELECT t.{{ keys | join(", t.") }}, t.class, s.probability AS single,
    (t.seen + 5 * s.probability) / (t.parent_rows + 5) AS probability
  FROM Totals t
  JOIN (
    {{ m.constants({"attribute": "text", "feature": "text"}, pair_features) | indent(2) }}
  ) p ON p.attribute = t.attribute
  JOIN Smoothed s ON s.attribute = p.feature AND s.val = t.val AND s.class = t.class{% if shape.split %} AND s.split = t.split{% endif %}

),
{% endif %}
-- Weights: the logarithms that a score adds up.
{% set prior_keys = ["split" | safe] * shape.split + [d.first_constant(PRIOR | lit) + " AS attribute" | safe] + [NOTHING | lit + " AS val" | safe] + [NOTHING | lit + " AS given" | safe] * shape.pairs %}
{% set logs %}
SELECT {{ prior_keys | join }}, class, probability, {{ ln }}{% if spec.bias %} + CASE class{% for label, bias in spec.bias.items() %} WHEN {{ label | lit }} THEN {{ bias | lit }}{% endfor %} ELSE 0 END{% endif %} AS weight{% if shape.moments %}, {{ m.null("double") }} AS mean, {{ m.null("double") }} AS curve{% endif %} FROM {{ classes }}
UNION ALL
{% set weight %}
  {% if bernoulli %}
    {% set absent = d.ln("1 - probability" | safe) %}
    CASE WHEN attribute IN ({{ bernoulli | lits }}) THEN
  {# The row that marks a text holds the weight of every word's absence. #}
  CASE WHEN val = {{ NOTHING | lit }} THEN SUM(CASE WHEN attribute IN ({{ bernoulli | lits }}) AND val <> {{ NOTHING | lit }} THEN {{ absent }} ELSE 0 END) {{ of_class }}
    ELSE {{ ln }} - {{ absent }} END
  ELSE {{ ln }} END
  {% elif "none" in (spec.smoothing, spec.word_smoothing) %}
    CASE WHEN probability > 0 THEN {{ ln }} ELSE {{ RULED_OUT | lit }} END
  {% else %}
    {{ ln }}
  {% endif %}
{% endset %}
SELECT {{ row(weight) }} FROM Smoothed
{% if gaussians %}
UNION ALL
SELECT {{ row("-%s / 2" | safe % d.ln("spread * %s" | safe % (6.283185307179586 | lit)), m.null("double"), "mean" | safe, "1 / (2 * spread)" | safe) }} FROM Bells
{% endif %}
{% if pairs %}
UNION ALL
SELECT {{ row("CASE WHEN single > 0 THEN %s ELSE 0 END" | safe % d.ln("probability / single" | safe)) }} FROM Paired
{% endif %}
{% endset %}
Weights AS (
{% if spec.strengths %}
  SELECT w.{{ keys | join(", w.") }}, class, probability, weight * COALESCE(strength, 1) AS weight{% if shape.moments %}, mean, curve * COALESCE(strength, 1) AS curve{% endif %}

  FROM (
    {{ logs | indent(2) }}
  ) w
  LEFT JOIN (
    {{ m.constants({"attribute": "text", "strength": "double"}, spec.strengths.items() | list) | indent(2) }}
  ) s ON s.attribute = w.attribute
  WHERE COALESCE(strength, 1) > 0
{% else %}
  {{ logs | indent }}
{% endif %}
)
