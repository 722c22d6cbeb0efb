{% import "score/lookups.sql" as lookup %}
-- Coded: each feature, ready to be looked up.
Coded AS (
  SELECT
{% for code in codes %}
    {{ lookup.read(code) }} AS {{ code.input.alias }},
{% endfor %}
{% if split %}
    nbsql_split,
{% endif %}
{% for alias, value in carry.items() %}
    {{ value }} AS {{ alias }}{{ comma(loop) }}
{% endfor %}
  FROM {{ source.relation | indent }} t
{% for input in codes | map(attribute="input") if bins and not input.has_key %}
  LEFT JOIN {{ bins }} {{ input.alias }} ON {{ input.alias }}.attribute = {{ input.name | lit }}
    AND {{ m.number(input.column) }} > {{ input.alias }}.low AND {{ m.number(input.column) }} <= {{ input.alias }}.high
{% endfor %}
{% if guards %}
  WHERE {{ guards | join("\nAND ") | indent(2) }}
{% endif %}
{% if d.fence or d.union_fence %}
  {{ m.fence(codes | length + split + carry | length) }}
{% endif %}
)
