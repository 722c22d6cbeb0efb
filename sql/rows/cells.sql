{# Wide rows made vertical: a row for each term, word or vertical attribute. `terms` are lists
   of inputs, the feature first and then its parents; the empty one is the prior. #}
{% set names = ["val"] + ["given"] * shape.pairs + ["x"] * numbers + ["shown"] * shown %}
{% set blank = {"val": m.null("text"), "given": NOTHING | lit, "x": m.null("double"), "shown": m.null("text")} %}

{% macro part(name, inputs) %}
  {% set input = inputs[0] if inputs else none %}
  {% if not input or input.feature.is_words %}
    {% if name == "val" and input %}
      CASE WHEN {{ m.cell(input.column) }} IS NOT NULL THEN {{ NOTHING | lit }} END
    {% else %}
      {{ NOTHING | lit if name == "val" else blank[name] }}
    {% endif %}
  {% elif name == "given" %}
    {% set keys = [] %}
    {% for parent in inputs[1:] %}{% do keys.append(m.key(parent)) %}{% endfor %}
    {{ m.given(keys) }}
  {% elif name == "val" %}
    {{ m.key(input) if input.has_key else MISSING | lit if input.counts_missing else blank.val }}
  {% elif name == "x" %}
    {{ m.number(input.column) if input.has_number else blank.x }}
  {% else %}
    {% set texts = [] %}
    {% for each in inputs %}{% do texts.append(d.to_text(m.cell(each.column))) %}{% endfor %}
    {% for text in texts[1:] %}{% do texts.append(d.concat(d.concat(texts[-1] if not loop.first else texts[0], (" | " if loop.first else ", ") | lit), text)) %}{% endfor %}
    {{ texts[-1] }}
  {% endif %}
{% endmacro %}

{% set branches = [] %}
{% if terms %}
{% set branch %}
{% set few = terms | length <= 12 %}
SELECT
  {{ (keep + ["a.attribute" | safe if few else m.attribute_of(terms)]) | join }},
{% for name in names %}
{% set choices = [] %}
{% for inputs in terms.values() %}{% do choices.append(part(name, inputs) | trim) %}{% endfor %}
{% if choices | unique(true) | list | length == 1 %}
  {{ choices[0] }} AS {{ name | safe }}{{ comma(loop) }}
{% elif few %}
  CASE a.attribute
{% for attribute in terms if true %}
{% if choices[loop.index0] != blank[name] | trim or name == "given" %}
    WHEN {{ attribute | lit }} THEN {{ choices[loop.index0] }}
{% endif %}
{% endfor %}
  END AS {{ name | safe }}{{ comma(loop) }}
{% else %}
  {{ m.for_attribute(choices, name != "x") }} AS {{ name | safe }}{{ comma(loop) }}
{% endif %}
{% endfor %}
FROM {{ source.relation }} t
{% if few %}
CROSS JOIN (
  {{ m.constants({"attribute": "text"}, terms | batch(1) | list) | indent }}
) a
{% else %}
{{ m.with_attributes(terms) }}
{% endif %}
{% endset %}
{% do branches.append(branch) %}
{% endif %}

{% for input in texts %}
{% for by_character in word_rules %}
{% set branch %}
{% set plain %}REPLACE({{ d.to_text(m.cell(input.column)) }}, {{ "İ" | lit }}, 'i'){% endset %}
{% set plain = d.spaced(plain, ["([", UNSPACED, "][", MARKS, "]*)"] | glued | lit) if by_character else plain %}
{% set words = d.words(plain, ["[", d.letters, MARKS, "]+"] | glued | lit) %}
{% set words = d.distinct_words(words) if input.feature.treatment == "bernoulli" else words %}
SELECT {{ (keep + [input.name | lit]) | join }} AS attribute{% for name in names %}, {{ "word" | safe if name in ("val", "shown") else blank[name] }} AS {{ name | safe }}{% endfor %}

FROM (
  SELECT {{ (keep + [d.each_word(words)]) | join }} AS word
  FROM {{ source.relation }} t {{ d.words_join(words) }}
{% if source.word_rule_in %}
  WHERE (SELECT COUNT(*) FROM {{ source.word_rule_in | ident }} WHERE kind LIKE {{ ("%" + BY_CHARACTER) | lit }})
    {% if by_character %}>{% else %}={% endif %} 0
{% endif %}
) w
{% endset %}
{% do branches.append(branch) %}
{% endfor %}
{% endfor %}

{% if vertical %}
{% set branch %}
{# From 9e15 on, a double cannot tell whole numbers apart, so their text is the key. #}
{% set val %}
  {% if vertical.numbers or vertical.numeric_keys or vertical.booleans %}
    CASE
  {% if vertical.numbers %}
    WHEN v.attribute IN ({{ vertical.numbers | lits }}) THEN NULL
  {% endif %}
  {% if vertical.numeric_keys %}
    WHEN v.attribute IN ({{ vertical.numeric_keys | lits }}) AND COALESCE(ABS(v.x), 0) < 9e15
      THEN {{ m.number_key("v.x" | safe) }}
  {% endif %}
  {% if vertical.booleans %}
    WHEN v.attribute IN ({{ vertical.booleans | lits }}) THEN {{ m.truth_key(m.parsed_truth("v.val" | safe)) }}
  {% endif %}
    ELSE v.val END
  {% else %}
    v.val
  {% endif %}
{% endset %}
{% set x %}
  {% if vertical.numbers is none %}
    v.x
  {% elif vertical.dates %}
    CASE WHEN v.attribute IN ({{ vertical.dates | lits }}) THEN {{ m.parsed_seconds("v.val" | safe) }}
      WHEN v.attribute IN ({{ vertical.numbers | lits }}) THEN v.x END
  {% elif vertical.numbers %}
    CASE WHEN v.attribute IN ({{ vertical.numbers | lits }}) THEN v.x END
  {% else %}
    {{ blank.x }}
  {% endif %}
{% endset %}
SELECT {{ (keep + ["v.attribute" | safe]) | join }}{% for name in names %}, {{ {"val": val, "x": x, "shown": "v.val" | safe}.get(name, blank[name]) }} AS {{ name | safe }}{% endfor %}

FROM {{ source.relation }} t
JOIN Vertical v ON v.id = {{ m.cell(source.long_id) }}
WHERE v.attribute NOT IN ({{ ([PRIOR] + vertical.skipped) | lits }}){% if vertical.only %} AND v.attribute IN ({{ vertical.only | lits }}){% endif %}
{% endset %}
{% do branches.append(branch) %}
{% endif %}

-- {{ name }}: the rows made vertical, with a row for each attribute.
{% if bins %}
{{ name }}Unbinned AS (
  {{ branches | join("\nUNION ALL\n") | indent }}
),
{{ name }} AS (
  SELECT {{ keep | join }}, c.attribute, COALESCE(b.val, c.val) AS val, c.x - b.centre AS x{% for name in names if name not in ("val", "x") %}, c.{{ name | safe }}{% endfor %}

  FROM {{ name }}Unbinned c
  LEFT JOIN {{ bins }} b ON b.attribute = c.attribute AND c.x > b.low AND c.x <= b.high{% if shape.split %} AND b.split = nbsql_split{% endif %}

)
{% else %}
{{ name }} AS (
  {{ branches | join("\nUNION ALL\n") | indent }}
)
{% endif %}
