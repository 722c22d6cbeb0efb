{# The article's scoring. Every row has a cell for the prior, so none can drop out of the join. #}
{% import "score/terms.sql" as terms %}
-- Fit: for each row and class, the log prior plus the sum of the logs.
Fit AS (
  SELECT {{ keep | join }}, w.class, SUM({{ terms.weight("w", shape) }}) AS score
  FROM Inputs c
  JOIN {{ weights }} w ON {{ terms.matches("w", shape) }}
  GROUP BY {{ keep | join }}, w.class
),
{% if cutoff %}
Ranks AS (
  SELECT k.*, CASE WHEN {% if positive is none %}ROW_NUMBER() OVER ({% if shape.split %}PARTITION BY split {% endif %}ORDER BY freq, class_rank DESC) = 1{% else %}class = {{ positive | lit }}{% endif %} THEN 1 ELSE 0 END AS positive
  FROM {{ classes }} k
),
{% endif %}
Best AS (
  SELECT f.*, k.class_rank, {% if cutoff %}k.positive,
    MAX(CASE WHEN k.positive = 0 THEN score END) OVER (PARTITION BY nbsql_row) AS rival,
    {% endif %}MAX(score) OVER (PARTITION BY nbsql_row) AS best
  FROM Fit f
  JOIN {{ "Ranks" | safe if cutoff else classes }} k ON k.class = f.class{% if shape.split %} AND k.split = f.nbsql_split{% endif %}

)
