{# One scan groups by a whole bundle of columns, and each term's counts are then summed out of
   that small result. Values become keys only there, once per group and not once per row. #}

{# Packed, a value must be text or an integer already. #}
{% macro packable(column, kind) %}
  {{ d.to_text(m.cell(column)) if kind == "text" and column.is_plain_text else m.column_key(column, kind) }}
{% endmacro %}

{% set branches = [] %}
{% for bundle in bundles %}
{% set grouped, keys = {}, {} %}
{% for input in bundle.inputs.values() %}
  {% if d.pack %}
    {% do keys.update({input.name: m.or_missing(input, d.trim(input.alias))}) %}
    {% do grouped.update({input.alias: m.bin(input) if input.edges else packable(input.column, input.feature.kind)}) %}
  {% else %}
    {% do keys.update({input.name: m.input_key_from(input, input.alias)}) %}
    {% do grouped.update({input.alias: m.input_groupable(input)}) %}
  {% endif %}
{% endfor %}
{% set class = d.trim("label" | safe) if d.pack else m.key_from(target, kind, "label" | safe) %}
{% do grouped.update({"label" | safe: packable(target, kind) if d.pack else m.groupable(target)}) %}
{% do grouped.update({"split" | safe: SPLIT} if shape.split else {}) %}
{% set vals, givens = [], [] %}
{% for inputs in bundle.terms.values() %}
  {% set own = [] %}
  {% for input in inputs %}{% do own.append(keys[input.name]) %}{% endfor %}
  {% do vals.append(own[0] if own else NOTHING | lit) %}
  {% do givens.append(m.given(own[1:])) %}
{% endfor %}
{% set branch %}
SELECT {% if shape.split %}split, {% endif %}{{ m.attribute_of(bundle.terms) }},
  {{ m.for_attribute(vals) }} AS val,
{% if shape.pairs %}
  {{ m.for_attribute(givens) }} AS given,
{% endif %}
  {{ class }} AS class, n
FROM (
  SELECT {{ grouped | join }}, {% if weight %}SUM(nbsql_weight){% else %}COUNT(*){% endif %} AS n
  FROM (
    SELECT
{% if weight %}
      {{ m.weight(weight) }} AS nbsql_weight,
{% endif %}
{% for alias, value in grouped.items() %}
      {{ value }} AS {{ alias }}{{ comma(loop) }}
{% endfor %}
    FROM {{ source.relation | indent(2) }} t
{% if d.group_fence and (shape.split or bundle.inputs.values() | selectattr("edges") | list) %}
    {{ d.group_fence }}
{% endif %}
  ) t
  GROUP BY {{ d.pack(grouped | join) if d.pack else grouped | join }}
) b
{{ m.with_attributes(bundle.terms) }}
{% endset %}
{% do branches.append(branch) %}
{% endfor %}
Unbundled AS (
{% for group in branches | batch(100) %}
  SELECT * FROM (
    {{ group | join("\nUNION ALL\n") | indent(2) }}
  ) u
{% if not loop.last %}
  UNION ALL
{% endif %}
{% endfor %}
)
