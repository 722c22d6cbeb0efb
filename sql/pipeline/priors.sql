-- Priors: P(class), and the order that settles ties.
SELECT {{ shape.split_and }}class, ROW_NUMBER() OVER ({{ shape.per_split }}ORDER BY {{ order }}) AS class_rank, freq,
{% if given %}
  CASE class
  {% for label, share in given.items() %}
    WHEN {{ label | lit }} THEN {{ share | lit }}
  {% endfor %}
    ELSE {{ refuse_unnamed }} END AS probability
{% elif uniform %}
  {{ 1.0 | lit }} / COUNT(*) OVER ({{ shape.per_split }}) AS probability
{% else %}
  CAST(freq AS {{ DOUBLE }}) / SUM(freq) OVER ({{ shape.per_split }}) AS probability
{% endif %}
FROM {{ counts }} WHERE attribute = {{ PRIOR }}
