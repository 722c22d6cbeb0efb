{% import "score/lookups.sql" as lookup %}
{% from "tuned/stage.sql" import stage %}
{% set kept, places, weights = ["actual", "n", SPLIT], {}, {} %}

{% macro weight(each) %}
  {% set place, choices = "place_" | safe + each.alias, [] %}
  {% set all = each.lists[1:] | sum(start=[]) %}
  {% set index %}{{ place }}{% if each.lists[2:] %} + (k - 2) * {{ each.lists[0] | length }}{% endif %}{% endset %}
  {% if each.gaussians or each.joined %}
    {% for k in range(classes | length) %}{% do choices.append(lookup.weight(each, k, true)) %}{% endfor %}
    {{ m.choose("k" | safe, choices[1:], 2) }}{% if each.gaussians %} - {{ choices[0] }}{% endif %}
  {% elif d.packed_element %}
    COALESCE({{ d.packed_element(("%8.3f" * all | length) | format(*all) | lit, index) }}, 0)
  {% elif d.json_element or all | length <= d.longest_list %}
    COALESCE({{ lookup.pick(index, all) }}, 0)
  {% else %}
    {% for own in each.lists[1:] %}{% do choices.append(lookup.pick(place, own)) %}{% endfor %}
    COALESCE({{ m.choose("k" | safe, choices, 2) }}, 0)
  {% endif %}
{% endmacro %}

{% for each in lookups %}
  {% if each.gaussians or each.joined %}
    {% do kept.extend(each.codes | map(attribute="input.alias")) %}
  {% else %}
    {% do places.update({"place_" + each.alias: lookup.index(each, true)}) %}
  {% endif %}
{% endfor %}
{% set row_number %}ROW_NUMBER() OVER ({% if not d.can_materialize %}ORDER BY actual{% endif %}){% endset %}
{% do places.update({"nbsql_row": row_number if classes | length > 2 else "0" | safe}) %}
{% for group in groups %}
  {% set addends = [] %}
  {% for each in group %}{% do addends.append(weight(each)) %}{% endfor %}
  {% do weights.update({"term%d" % loop.index: m.sum(addends or [0.0 | lit])}) %}
{% endfor %}
{% set joined %}
Located t
{{ lookup.joins(lookups, classes, none, true) }}
CROSS JOIN ({{ m.constants({"k": "integer"}, range(2, classes | length + 1) | batch(1) | list) | indent }}) classes
{% endset %}
-- Located: the row's place in each term's list of weights.
{{ stage("Located", kept | unique | list, places, "Coded t") }},
-- Looked: for each row and each class k but the first, every term's weight less the first class's.
{{ stage("Looked", ["nbsql_row", "actual", "n", "k"], weights, joined) }}
