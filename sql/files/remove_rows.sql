{% set last_row %}(SELECT max(rowid) FROM {{ table | ident }}){% endset %}
DELETE FROM {{ table | ident }}
WHERE
{% if what == "totals" %}
  {# The last row, if it alone is called Total and the rest of it is blanks and numbers. #}
  rowid = {{ last_row }}
  AND regexp_full_match(c0, '(?i)(grand )?totals?:?|sum')
  AND NOT regexp_matches(concat(''{% for at in range(1, header | length) %}, c{{ at }}{% endfor %}), '\pL')
  AND 1 = (
    SELECT count(*) FROM {{ table | ident }}
    WHERE c0 = (SELECT c0 FROM {{ table | ident }} WHERE rowid = {{ last_row }})
  )
  AND {{ header | length }} > 1
{% else %}
  {% for name in header %}
  c{{ loop.index0 }} IS NOT DISTINCT FROM {{ (name if name and what != "empty" else none) | lit }} AND
  {% endfor %}
  {# In a single column, a value may equal the name by chance. #}
  {% if what == "empty" or header | length > 1 %}true{% else %}false{% endif %}

{% endif %}
