{# One side of the splits. With `only`, of that one split. #}
{% if held %}
-- Held: the rows to be scored.
{% else %}
-- Training: the rows to learn from.
{% endif %}
SELECT {{ columns | join }}
FROM {{ rows }} t
{% if not folds %}
WHERE nbsql_held = {{ held | int }}{% if only %} AND nbsql_split = {{ only }}{% endif +%}
{% elif only %}
WHERE nbsql_split {% if held %}={% else %}<>{% endif %} {{ only }}
{% elif not held %}
JOIN ({{ folds | indent }}) s ON s.split <> t.nbsql_split
{% endif %}
