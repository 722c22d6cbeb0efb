-- {{ name }}: the rows that have a class{% if inputs %}, with each value as exact text{% endif %}.
{{ name }} {{ d.materialized if source.costly else d.inlined }} (
  SELECT
{% for input in inputs %}
    {{ m.key(input) }} AS {{ input.alias }},
{% endfor %}
{% for column in columns %}
    {{ m.cell(column) }},
{% endfor %}
{% for name in source.marks %}
    {{ name }},
{% endfor %}
{% if weight %}
    {{ m.weight(weight) }} AS nbsql_weight,
{% endif %}
    {{ m.column_key(target, kind) }} AS nbsql_class
  FROM {{ source.relation | indent }} t
  WHERE {{ m.column_key(target, kind) }} IS NOT NULL{% if weight %} AND {{ m.weight(weight) }} > 0{% endif %}

)
