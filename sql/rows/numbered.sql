{# With `order`, only rows that are alike can swap numbers, so every reading of the stage agrees. #}
-- {{ name }}: a number for each row.
{{ name }} {{ d.materialized if keep else d.inlined }} (
  SELECT
{% for column in columns %}
    {{ m.cell(column) }},
{% endfor %}
{% for mark in source.marks %}
    {{ mark }},
{% endfor %}
{% if key %}
    {{ m.row_key(key) }} AS {{ number }}
{% else %}
{% set terms = source.marks | list %}
{% for column in order %}
  {% do terms.append(m.groupable(column) if order | length * 2 < d.most_columns else m.cell(column)) %}
{% endfor %}
    CAST(ROW_NUMBER() OVER ({% if order %}ORDER BY {{ terms | join }}{% elif not d.can_materialize %}ORDER BY (SELECT 1 {{ d.from_nothing }}){% endif %}) AS {{ d.bigint }}) AS {{ number }}
{% endif %}
  FROM {{ source.relation | indent }} t
{% if guards %}
  WHERE {{ guards | join("\nAND ") | indent(2) }}
{% endif %}
)
