{# Each row as one text, with a NUL before each cell. #}
SELECT concat(
{% for column in columns %}
  chr(0), replace(CAST(#{{ loop.index }} AS VARCHAR) COLLATE "binary", chr(0), {{ stand_in | lit }}){{ comma(loop) }}
{% endfor %}
)
FROM ({{ query }})
