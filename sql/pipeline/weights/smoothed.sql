{% if floors %}
-- Smoothed: P(value | class). Zero becomes the floor, kept under what one sighting would earn.
{% else %}
-- Smoothed: P(value | class).
{% endif %}
{% if multinomial or bernoulli %}
SELECT {{ shape.keys }}, class,
  CASE
  {% if multinomial %}
    WHEN attribute IN ({{ multinomial | lits }}) THEN {{ word_probability | indent(2) }}
  {% endif %}
  {% if bernoulli %}
    WHEN attribute IN ({{ bernoulli | lits }}) THEN (n + {{ word_alpha | lit }})
      / (MAX(CASE WHEN val = {{ NOTHING }} THEN n END) {{ shape.over_class }} + 2 * {{ word_alpha | lit }})
  {% endif %}
    ELSE {{ probability | indent(2) }}
  END AS probability
{% else %}
SELECT {{ shape.keys }}, class, {{ probability }} AS probability
{% endif %}
FROM Totals
{% if pairs %}
WHERE attribute NOT IN ({{ pairs | lits }})
{% endif %}
