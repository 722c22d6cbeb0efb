{# Whether a row of the info table tells of something that a blind script cannot score with. #}
item = 'pair' OR (item = 'feature'
{% for family, names in families.items() %}
  AND NOT (kind = {{ family | lit }}{% if names %} AND name IN ({{ names | lits }}){% endif %})
{% endfor %}
){% if target_kind %} OR (item = 'target' AND kind <> {{ target_kind | lit }}){% endif %}
