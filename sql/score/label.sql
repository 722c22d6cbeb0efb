{# A class in the target's own type. #}
{% macro typed(key, kind) %}
  {% if kind == "integer" %}
    {{ m.whole(key) }}
  {% elif kind == "number" %}
    CAST({{ key }} AS {{ d.double }})
  {% elif kind == "boolean" %}
    CASE {{ key }} WHEN 'true' THEN {{ d.true }} WHEN 'false' THEN {{ d.false }} END
  {% elif kind == "date" %}
    {{ d.to_date(key) }}
  {% else %}
    {{ d.plain(key) }}
  {% endif %}
{% endmacro %}

{% macro of_rank(rank, classes, kind) %}
  {% set labels = [] %}
  {% for label in classes %}
    {% do labels.append(d[label] if kind == "boolean" else typed(label | lit, kind)) %}
  {% endfor %}
  {{ m.choose(rank, labels) }}
{% endmacro %}
