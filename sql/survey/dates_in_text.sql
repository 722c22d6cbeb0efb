{# How many of these texts are dates, and how many of those have a time. #}
SELECT COUNT(*) AS dates, COUNT(CASE WHEN {{ text }} LIKE '%:%' THEN 1 END) AS times
FROM {{ rows }} t
WHERE {{ seconds }} IS NOT NULL
{% if attribute %}
  AND t.attribute = {{ attribute | lit }}
{% endif %}
