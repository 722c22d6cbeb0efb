{% set all %}OVER ({% if shape.split %}PARTITION BY split{% endif %}){% endset %}
Classes AS (
  SELECT {% if shape.split %}split, {% endif %}class, freq,
    ROW_NUMBER() OVER ({% if shape.split %}PARTITION BY split {% endif %}ORDER BY {% if spec.target_kind in ("integer", "number") %}CAST(class AS {{ d.double }}), {% endif %}class) AS class_rank,
{% if spec.priors %}
    CASE class{% for label, share in spec.priors.items() %} WHEN {{ label | lit }} THEN {{ share | lit }}{% endfor %}

      ELSE {{ m.fail("--priors does not name every class.", "freq" | safe) }} END AS probability
{% elif spec.uniform %}
    {{ 1.0 | lit }} / COUNT(*) {{ all }} AS probability
{% else %}
    CAST(freq AS {{ d.double }}) / SUM(freq) {{ all }} AS probability
{% endif %}
  FROM {{ counts }} WHERE attribute = {{ PRIOR | lit }}
)
