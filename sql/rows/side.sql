{# One side of the splits. With `only`, of that one split. #}
-- {{ name }}: the rows {% if held %}to be scored{% else %}to learn from{% endif %}.
{{ name }} {{ d.inlined }} (
  SELECT
{% for column in source.columns %}
    {{ m.cell(column) }},
{% endfor %}
{% for mark in marks %}
    {{ "s.split AS nbsql_split" | safe if mark == SPLIT and folds and not held else mark }}{{ comma(loop) }}
{% endfor %}
  FROM {{ source.relation }} t
{% if not folds %}
  WHERE nbsql_held = {{ held | int }}{% if only %} AND nbsql_split = {{ only }}{% endif %}

{% elif only %}
  WHERE nbsql_split {% if held %}={% else %}<>{% endif %} {{ only }}
{% elif not held %}
  JOIN ({{ m.constants({"split": "integer"}, range(1, folds + 1) | batch(1) | list) | indent }}) s ON s.split <> t.nbsql_split
{% endif %}
)
