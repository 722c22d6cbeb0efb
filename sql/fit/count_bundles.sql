{# One scan groups by a whole bundle of columns, and each term's counts are then summed out of
   that small result. Values become keys only there, once per group and not once per row. #}
{% set branches = [] %}
{% for bundle in bundles %}
{% set aliases = bundle.inputs | map(attribute="alias") | list %}
{% set groups = ["nbsql_label" | safe] + [SPLIT] * shape.split + aliases %}
{% set vals, givens = [], [] %}
{% for inputs in bundle.terms.values() %}
  {% set keys = [] %}
  {% for input in inputs %}{% do keys.append(m.input_key_from(input, input.alias)) %}{% endfor %}
  {% do vals.append(keys[0] if keys else NOTHING | lit) %}
  {% do givens.append(m.given(keys[1:])) %}
{% endfor %}
{% set branch %}
SELECT {% if shape.split %}nbsql_split AS split, {% endif %}a.attribute,
  {{ m.choose("a.k" | safe, vals) }} AS val,
{% if shape.pairs %}
  {{ m.choose("a.k" | safe, givens) }} AS given,
{% endif %}
  {{ m.key_from(target, kind, "nbsql_label" | safe) }} AS class, n
FROM (
  SELECT {{ groups | join }}, {% if weight %}SUM(nbsql_weight){% else %}COUNT(*){% endif %} AS n
  FROM (
    SELECT
{% for input in bundle.inputs %}
      {{ m.input_groupable(input) }} AS {{ input.alias }},
{% endfor %}
{% if weight %}
      {{ m.weight(weight) }} AS nbsql_weight,
{% endif %}
      {% if shape.split %}nbsql_split, {% endif %}{{ m.groupable(target) }} AS nbsql_label
    FROM {{ source.relation | indent(2) }} t
  ) t
  GROUP BY {{ groups | join }}
) b
CROSS JOIN (
  {{ m.constants({"k": "integer", "attribute": "text"}, numbered(bundle.terms)) | indent }}
) a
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
