{# One pass gives every summary, from a copy of each row for each part k. evaluate/summary.py lists them. #}
SELECT k, split, actual, winner, {% if weighted %}n, {% endif %}best, total, {{ score }} AS score,
  CASE
    WHEN k = 0 THEN CASE WHEN {{ is_among_top }} THEN 1 ELSE 0 END
{% if last %}
    WHEN k = {{ last }} THEN CASE WHEN {{ is_likeliest }} THEN 1 ELSE 0 END
{% endif %}
    WHEN k = actual THEN 1 ELSE 0
  END AS hit
FROM (SELECT * FROM Decision {{ BARRIER }}) t
CROSS JOIN ({{ parts | indent }}) parts
