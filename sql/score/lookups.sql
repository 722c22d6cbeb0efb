{# The fast form's expressions. A feature becomes a small integer code, and a term's weight for a
   class is the entry at that code in a list of constants. #}

{# The position of a feature's key among its sorted values, or that position's entry in `results`. #}
{% macro find(input, values, results) %}
  {% set plain = input.column.is_plain_text and not input.counts_missing %}
  {% set entries = results | map("lit") | list if results else range(1, values | length + 1) | list %}
  {% if d.comparable and plain and input.feature.kind == "text" and (values | glued).isascii() %}
    {{ bisect(d.comparable(m.cell(input.column)), values, entries, d.longest_case) }}
  {% elif d.position and input.counts_missing and MISSING in values %}
    {# NULL is looked for afterwards, since a COALESCE on the text stops DuckDB reading by dictionary. #}
    {% set key = m.column_key(input.column, input.feature.kind) %}
    COALESCE({{ d.position(values | lits, key) }}, CASE WHEN {{ key }} IS NULL THEN {{ values.index(MISSING) + 1 }} END)
  {% elif d.position %}
    {{ d.position(values | lits, m.key(input)) }}
  {% else %}
    {{ bisect(m.key(input), values, entries, values | length) }}
  {% endif %}
{% endmacro %}

{% macro bisect(key, values, entries, leaf) %}
  {% set half = values | length // 2 %}
  {% if values | length <= leaf %}
    CASE {{ key }}{% for value in values %} WHEN {{ value | lit }} THEN {{ entries[loop.index0] }}{% endfor %} END
  {% else %}
    CASE WHEN {{ key }} < {{ values[half] | lit }} THEN {{ bisect(key, values[:half], entries[:half], leaf) }} ELSE {{ bisect(key, values[half:], entries[half:], leaf) }} END
  {% endif %}
{% endmacro %}

{% macro pick(index, numbers) %}
  {% if d.json_element %}
    {{ d.json_element(numbers | batch(1) | json_column(0), index) }}
  {% else %}
    {{ d.element(numbers | lits, index) if d.element else m.choose(index, numbers | map("lit") | list) }}
  {% endif %}
{% endmacro %}

{% macro read(code, results=none) %}
  {% set input = code.input %}
  {% if input.feature.treatment == "gaussian" %}
    ({{ m.number(input.column) }} - {{ code.centre | lit }})
  {% elif not input.has_key %}
    {{ m.or_missing(input, input.alias + ".val" | safe) }}
  {% elif code.values is none %}
    {{ m.key(input) }}
  {% elif input.edges and input.counts_missing %}
    COALESCE({{ m.bin(input, results) }}, {{ results[-1] | lit if results else code.values | length }})
  {% elif input.edges %}
    {{ m.bin(input, results) }}
  {% else %}
    {{ find(input, code.values, results) }}
  {% endif %}
{% endmacro %}

{% macro ref(code, staged) %}
  {{ "t." | safe + code.input.alias if staged else read(code) }}
{% endmacro %}

{% macro index(lookup, staged) %}
  {% set parts = [] %}
  {% for code in lookup.codes %}{% do parts.append(ref(code, staged)) %}{% endfor %}
  {% do parts.extend([SPLIT] * lookup.by_split) %}
  {{ parts[0] }}{% for part in parts[1:] %} + ({{ part }} - 1) * {{ lookup.strides[loop.index] }}{% endfor %}
{% endmacro %}

{% macro weight(lookup, k, staged) %}
  {% if lookup.gaussians %}
    {% set distance %}({{ ref(lookup.codes[0], staged) }} - {{ lookup.gaussians[k][0] | lit }}){% endset %}
    COALESCE({{ lookup.lists[k][0] | lit }} - {{ lookup.gaussians[k][1] | lit }} * {{ distance }} * {{ distance }}, 0)
  {% elif lookup.joined %}
    COALESCE({{ lookup.alias }}.w{{ k + 1 }}, 0)
  {% elif lookup.codes | length == 1 and not (staged or d.element or lookup.by_split) %}
    COALESCE({{ read(lookup.codes[0], lookup.lists[k]) }}, 0)
  {% elif d.index_or and lookup.codes %}
    {{ pick(d.index_or(index(lookup, staged), lookup.lists[k] | length + 1), lookup.lists[k] + [0.0]) }}
  {% elif lookup.codes or lookup.by_split %}
    COALESCE({{ pick(index(lookup, staged), lookup.lists[k]) }}, 0)
  {% else %}
    {{ lookup.lists[k][0] | lit }}
  {% endif %}
{% endmacro %}

{% macro joins(lookups, classes, weights, staged) %}
{% for lookup in lookups if lookup.joined %}
{% set refs = [] %}
{% for code in lookup.codes %}{% do refs.append(ref(code, staged)) %}{% endfor %}
LEFT JOIN (
{% if weights %}
  SELECT val, {% if refs[1:] %}given, {% endif %}{% for label in classes %}MAX(CASE WHEN class = {{ label | lit }} THEN weight END) AS w{{ loop.index }}{% if not loop.last %}, {% endif %}{% endfor %}

  FROM {{ weights }} WHERE attribute = {{ lookup.name | lit }} GROUP BY val{% if refs[1:] %}, given{% endif %}

) {{ lookup.alias }} ON {{ lookup.alias }}.val = {{ refs[0] if refs else NOTHING | lit }}{% if refs[1:] %} AND {{ lookup.alias }}.given = {{ m.given(refs[1:]) }}{% endif %}

{% else %}
  {{ m.constants(lookup.types, lookup.rows) | indent }}
) {{ lookup.alias }} ON {% for each in refs + [SPLIT] * lookup.by_split %}{% if not loop.first %} AND {% endif %}{{ lookup.alias }}.k{{ loop.index }} = {{ each }}{% endfor %}

{% endif %}
{% endfor %}
{% endmacro %}
