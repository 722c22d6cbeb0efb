{# Each row as one text for the CSV writer, since Python is slow to fetch and spell single cells. #}
SELECT CONCAT(
{% for name in names %}
  CHR(0), REPLACE(CAST(#{{ loop.index }} AS VARCHAR) COLLATE "binary", CHR(0), {{ stand_in | lit }}){{ comma(loop) }}
{% endfor %}
)
FROM ({{ query }})
