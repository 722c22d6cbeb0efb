{# The cells that cannot be read as their features need. #}
(
  SELECT * FROM (
    SELECT
      CASE
{% for each in columns %}
        WHEN {{ each.is_stray }} THEN {{ each.name | lit }}
{% endfor %}
      END AS attribute,
      CASE
{% for each in columns %}
        WHEN {{ each.is_stray }} THEN {{ each.text }}
{% endfor %}
      END AS val
    FROM {{ rows | indent(2) }} t
  ) t
  WHERE attribute IS NOT NULL
)
