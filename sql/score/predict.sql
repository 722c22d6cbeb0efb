{% import "score/label.sql" as label %}
SELECT
{% for alias, name in carried.items() %}
  t.{{ alias }} AS {{ name | ident }},
{% endfor %}
  {{ label.of_rank("winner" | safe, known, kind) if known else label.typed("k.class" | safe, kind) }} AS predicted,
  t.probability{% for name in probabilities %},
  {% if can_rule_out %}CASE WHEN t.probability IS NOT NULL THEN {% endif %}{{ m.odds("s%d" | safe % loop.index) }} / total{% if can_rule_out %} END{% endif %} AS {{ name | ident }}{% endfor %}{% for name in scores %},
  {% if can_rule_out %}CASE WHEN s{{ loop.index }} > {{ (RULED_OUT / 2) | lit }} THEN s{{ loop.index }} END{% else %}s{{ loop.index }}{% endif %} AS {{ name | ident }}{% endfor %}

FROM Decision t
{% if not known %}
LEFT JOIN {{ classes }} k ON k.class_rank = t.winner
{% endif %}
{% if order %}
ORDER BY t.{{ order }}
{% endif %}
