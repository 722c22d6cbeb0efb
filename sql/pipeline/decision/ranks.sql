-- Ranks: marks the class that the cutoff is about.
{% if positive is none %}
SELECT t.*,
  CASE WHEN ROW_NUMBER() OVER ({{ shape.per_split }}ORDER BY freq, class_rank DESC) = 1 THEN 1 ELSE 0 END AS positive
{% else %}
SELECT t.*, CASE WHEN class = {{ positive | lit }} THEN 1 ELSE 0 END AS positive
{% endif %}
FROM {{ priors }} t
