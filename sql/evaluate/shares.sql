-- Shares: each class's share of the training rows{% if merit %}, and what always guessing it would save{% endif %}.
SELECT {{ shape.split_and }}{{ label }} AS class, {{ rank }} AS class_rank,
{% if merit %}
  {{ merit }} AS merit,
{% endif %}
  CAST(freq AS {{ DOUBLE }}) / SUM(freq) OVER ({{ shape.per_split }}) AS base_rate
FROM {{ priors }} k
