{% set last_row %}(SELECT max(rowid) FROM {{ table | ident }}){% endset %}
{% macro holds(cells, first=0) %}
  {% for cell in cells[first:] %}
  c{{ first + loop.index0 }} IS NOT DISTINCT FROM {{ (cell or none) | lit }} AND
  {% endfor %}
  {# In a single column, a value may equal the name by chance. #}
  {% if what == "empty" or header | length > 1 %}true{% else %}false{% endif %}
{% endmacro %}
{% set nothing = [none] * header | length %}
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
{% elif what == "section title" %}
  {# Only a first cell, just above a repeat of the header. #}
  {{ holds(nothing, 1) }}
  AND rowid + 1 IN (SELECT rowid FROM {{ table | ident }} WHERE {{ holds(header) }})
  AND {{ header | length }} > 2
{% else %}
  {{ holds(nothing if what == "empty" else header) }}
{% endif %}
