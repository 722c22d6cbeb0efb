{# Expressions that several stages share. Every template sees these as `m`, and the dialect as `d`.
   The rows being read always go by the alias t. #}

{# ---- Reading a cell ---- #}

{% macro cell(column) %}
  t.{{ column.sql_name | ident }}
{% endmacro %}

{% macro as_double(column, x) %}
  {% if column.form == "empty" %}
    {{ null("double") }}
  {% elif column.kind == "boolean" %}
    CAST({{ truth(column, x) }} AS {{ d.double }})
  {% elif column.form == "text" %}
    {{ parsed_seconds(x) }}
  {% elif column.form %}
    CAST({{ d[column.form + "_number"](x) }} AS {{ d.double }})
  {% elif column.kind == "date" %}
    CAST({{ d.date_seconds(x) }} AS {{ d.double }})
  {% elif column.kind == "timestamp" %}
    CAST({{ d.timestamp_seconds(x) }} AS {{ d.double }})
  {% elif column.holds_text %}
    {{ d.parse_number(x) }}
  {% else %}
    CAST({{ x }} AS {{ d.double }})
  {% endif %}
{% endmacro %}

{# ISO 8601 text as seconds since 1970, or NULL. #}
{% macro parsed_seconds(x) %}
  CAST({{ d.timestamp_seconds(d.parse_timestamp(x, ISO_MOMENT | lit)) }} AS {{ d.double }})
{% endmacro %}

{# 1 for true and 0 for false, however they are spelt. Anything else is NULL. #}
{% macro truth(column, x) %}
  {% if column.holds_text %}
    {{ parsed_truth(x) }}
  {% elif column.kind == "boolean" %}
    CASE WHEN {{ d.is_true(x) }} THEN 1 WHEN {{ x }} IS NOT NULL THEN 0 END
  {% else %}
    CASE {{ x }} WHEN 1 THEN 1 WHEN 0 THEN 0 END
  {% endif %}
{% endmacro %}

{% macro parsed_truth(x) %}
  {% set word %}LOWER(TRIM({{ x }})){% endset %}
  CASE WHEN {{ word }} IN ({{ TRUE_WORDS | lits }}) THEN 1 WHEN {{ word }} IN ({{ FALSE_WORDS | lits }}) THEN 0 END
{% endmacro %}

{% macro truth_key(truth, keys=("true", "false")) %}
  CASE {{ truth }} WHEN 1 THEN {{ keys[0] | lit }} WHEN 0 THEN {{ keys[1] | lit }} END
{% endmacro %}

{% macro is_mark(x) %}
  LOWER(TRIM({{ x }})) IN ({{ MISSING_MARKS | lits }})
{% endmacro %}

{# Whether x is neither a value of the column's kind nor a mark for missing. #}
{% macro is_stray(column, x, as_truth=false) %}
  {{ truth(column, x) if as_truth else as_double(column, x) }} IS NULL
    AND LOWER(TRIM({{ d.to_text(x) }})) NOT IN ({{ MISSING_MARKS | lits }}, 'inf', '-inf', 'infinity', '-infinity')
{% endmacro %}

{# NaN and the infinities count as missing. #}
{% macro number(column) %}
  {% set x = as_double(column, cell(column)) %}
  {% if column.kind in ("number", "text") or (d.is_finite and column.kind in ("date", "timestamp")) %}
    CASE WHEN ABS({{ x }}) < {{ LARGEST | lit }} THEN {{ x }} END
  {% else %}
    {{ x }}
  {% endif %}
{% endmacro %}

{# Equal numbers get equal text, whatever their type and engine. #}
{% macro number_key(x) %}
  CASE WHEN ABS({{ x }}) < 9e18 THEN CASE WHEN {{ x }} = FLOOR({{ x }}) THEN {{ d.integer_text(whole(x)) }} ELSE {{ d.trim_zeros(d.decimal_text(x)) }} END WHEN ABS({{ x }}) < {{ LARGEST | lit }} THEN {{ d.to_text(x) }} END
{% endmacro %}

{% macro whole(x) %}
  CAST({{ x }} AS {{ d.bigint }})
{% endmacro %}

{# The cheapest form of a cell that groups as its key does, or finer. #}
{% macro groupable(column) %}
  {{ d.exact(cell(column)) if column.holds_text else cell(column) }}
{% endmacro %}

{# The text under which a value is counted, from its groupable form x. `kind` is the model's. #}
{% macro key_from(column, kind, x) %}
  {% if column.form == "empty" %}
    {{ null("text") }}
  {% elif column.truth_keys %}
    {{ truth_key(truth(column, x), column.truth_keys) }}
  {% elif kind == "boolean" %}
    {{ truth_key(truth(column, x)) }}
  {% elif kind == "date" and column.form == "text" %}
    CASE WHEN {{ parsed_seconds(x) }} IS NOT NULL THEN SUBSTR({{ x }}, 1, 10) END
  {% elif kind == "date" and d.is_finite %}
    CASE WHEN {{ d.is_finite(x) }} THEN {{ d.date_text(x) }} END
  {% elif kind == "date" %}
    {{ d.date_text(x) }}
  {% elif column.marks_missing %}
    CASE WHEN NOT {{ is_mark(x) }} THEN {{ d.trim(x) }} END
  {% elif kind == "text" and column.loose %}
    CASE {{ d.stored_type(x) }} WHEN 'real' THEN {{ number_key(x) }} WHEN 'blob' THEN {{ d.hex(x) }} ELSE {{ d.trim(x) }} END
  {% elif kind == "text" and column.kind == "text" %}
    {{ d.trim(x) }}
  {% elif column.kind == "integer" and column.loose %}
    CASE {{ d.stored_type(x) }} WHEN 'integer' THEN {{ d.integer_text(x) }} ELSE {{ number_key(as_double(column, x)) }} END
  {% elif column.kind == "integer" %}
    {{ d.integer_text(x) }}
  {% else %}
    {{ number_key(as_double(column, x)) }}
  {% endif %}
{% endmacro %}

{# What two rows must agree on to share an id or a group. #}
{% macro sameness(column) %}
  {{ column_key(column) if column.holds_text and column.kind != "other" else cell(column) }}
{% endmacro %}

{% macro all_null(columns) %}
  {% for column in columns %}{% if not loop.first %} AND {% endif %}{{ sameness(column) }} IS NULL{% endfor %}
{% endmacro %}

{# An integer of any size in 64 bits. The divisor is a multiple of the one that splits and samples use. #}
{% macro row_key(column) %}
  {{ whole(cell(column) if column.loose else d.mod(cell(column), (2 ** 31 - 1) * 2 ** 32)) }}
{% endmacro %}

{% macro column_key(column, kind=none) %}
  {{ key_from(column, kind or column.kind, groupable(column)) }}
{% endmacro %}

{# ---- Reading a feature ---- #}

{# The number of the bin that x falls in, or that bin's entry in `results`. A value on an edge
   falls in the lower bin. #}
{% macro bin_of(x, edges, results) %}
  {% set bins = [] %}
  {% for edge in edges | list + [LARGEST] %}
    {% do bins.append((results[loop.index0] | lit if results else loop.index, edge)) %}
  {% endfor %}
  {% set parts = [] %}
  {% for group in bins | batch(1 if bins | length <= 12 else (bins | length ** 0.5) | int) %}
    {% set part %}
      {% if group | length == 1 %}
        WHEN {{ x }} <= {{ group[0][1] | lit }} THEN {{ group[0][0] }}
      {% else %}
        WHEN {{ x }} <= {{ group[-1][1] | lit }} THEN CASE{% for n, edge in group[:-1] %} WHEN {{ x }} <= {{ edge | lit }} THEN {{ n }}{% endfor %} ELSE {{ group[-1][0] }} END
      {% endif %}
    {% endset %}
    {% do parts.append(part) %}
  {% endfor %}
  CASE WHEN {{ x }} <= {{ (-LARGEST) | lit }} THEN NULL {{ parts | join(" ") }} END
{% endmacro %}

{# Each split has edges of its own. #}
{% macro bin(input, results=none) %}
  {% set column, raw = input.column, cell(input.column) %}
  {% set check_once = d.is_number and not column.form and column.kind in ("integer", "number", "text") %}
  {% set x = "CAST(%s AS %s)" | safe % (raw | trim, d.double) if check_once else as_double(column, raw) %}
  {% set choices = [] %}
  {% for edges in input.edges %}
    {% do choices.append(bin_of(x, edges, results)) %}
  {% endfor %}
  {% set chosen = choices[0] if input.edges | unique | list | length == 1 else choose(SPLIT, choices) %}
  {% if check_once %}
    CASE WHEN {{ d.is_number(raw) }} THEN {{ chosen }} END
  {% else %}
    {{ chosen }}
  {% endif %}
{% endmacro %}

{% macro input_groupable(input) %}
  {{ bin(input) if input.edges else groupable(input.column) }}
{% endmacro %}

{% macro input_key_from(input, x) %}
  {{ or_missing(input, d.integer_text(x) if input.edges else key_from(input.column, input.feature.kind, x)) }}
{% endmacro %}

{% macro or_missing(input, key) %}
  {% if input.counts_missing %}
    COALESCE({{ key }}, {{ MISSING | lit }})
  {% else %}
    {{ key }}
  {% endif %}
{% endmacro %}

{% macro key(input) %}
  {{ input_key_from(input, input_groupable(input)) }}
{% endmacro %}

{# The keys of a term's parents as one text. #}
{% macro given(keys) %}
  {% if keys | length > 1 %}
    {{ d.concat(d.concat(keys[0], PARENT_SEPARATOR | lit), given(keys[1:])) }}
  {% else %}
    {{ keys[0] if keys else NOTHING | lit }}
  {% endif %}
{% endmacro %}

{% macro weight(column) %}
  {% set x = as_double(column, cell(column)) %}
  CASE WHEN {{ x }} >= 0 AND {{ x }} < {{ LARGEST | lit }} THEN {{ x }} ELSE {{ fail("The --weight column has a missing, negative or non-finite value.", x_or_zero(x)) }} END
{% endmacro %}

{% macro x_or_zero(x) %}
  CASE WHEN {{ x }} > 0 THEN 1 ELSE 0 END
{% endmacro %}

{# ---- Plumbing ---- #}

{# The index-th of the choices, from 1. A tree, so that a long list costs a few comparisons. #}
{% macro choose(index, choices, first=1) %}
  {% if choices | length <= 6 %}
    CASE {{ index }}{% for choice in choices %} WHEN {{ first + loop.index0 }} THEN {{ choice }}{% endfor %} END
  {% else %}
    {% set size = (choices | length + 3) // 4 %}
    CASE{% for part in choices | batch(size) %} WHEN {{ index }} < {{ first + loop.index * size }} THEN {{ choose(index, part, first + loop.index0 * size) }}{% endfor %} END
  {% endif %}
{% endmacro %}

{# These three give each row a copy for every one of the attributes. Where the engine can unnest
   there is no join, which takes far longer to plan. #}
{% macro attribute_of(attributes) %}
  {% if d.unnest %}{{ d.first_constant(d.unnest(attributes | lits)) }} AS attribute{% else %}a.attribute{% endif %}
{% endmacro %}

{% macro for_attribute(choices, text=true) %}
  {% if not d.unnest %}
    {{ choose("a.k" | safe, choices) }}
  {% else %}
    {{ d.first_constant(d.unnest(choices | join)) if text else d.unnest(choices | join) }}
  {% endif %}
{% endmacro %}

{% macro with_attributes(attributes) %}
{% if not d.unnest %}
CROSS JOIN (
  {{ constants({"k": "integer", "attribute": "text"}, numbered(attributes)) | indent }}
) a
{% endif %}
{% endmacro %}

{# Engines limit the depth of an expression and the arguments of a call, so both go in groups. #}
{% macro sum(terms) %}
  {% if terms | length <= 40 %}
    {{ terms | join("\n  + ") }}
  {% else %}
    {% for group in terms | batch(40) %}{% if not loop.first %} + {% endif %}({{ group | join("\n  + ") }}){% endfor %}
  {% endif %}
{% endmacro %}

{% macro greatest(items) %}
  {% if items | length == 1 %}
    {{ items[0] }}
  {% elif not d.greatest %}
    CASE{% for item in items[:-1] %} WHEN {% for other in items[loop.index:] %}{% if not loop.first %} AND {% endif %}{{ item }} >= {{ other }}{% endfor %} THEN {{ item }}{% endfor %} ELSE {{ items[-1] }} END
  {% elif items | length <= 100 %}
    {{ d.greatest(items | join) }}
  {% else %}
    {{ greatest([greatest(items[:100]), greatest(items[100:])]) }}
  {% endif %}
{% endmacro %}

{% macro least(items) %}
  {% if d.least %}
    {{ d.least(items | join) }}
  {% else %}
    {% set negated = [] %}
    {% for item in items %}{% do negated.append("-(%s)" | safe % item) %}{% endfor %}
    -{{ greatest(negated) }}
  {% endif %}
{% endmacro %}

{% macro odds(score) %}
  {{ d.exp("%s - best" | safe % score) }}
{% endmacro %}

{# Stops the statement. `varying` is any number that is not a constant. #}
{% macro fail(message, varying) %}
  {{ d.fail(["nbsql: ", message, " #"] | glued | lit, varying) }}
{% endmacro %}

{# Ends a stage of `width` columns whose expressions must not be copied into each later use. #}
{% macro fence(width) %}
  {% if d.union_fence %}
    UNION ALL SELECT {{ ([none] * width) | lits }} FROM (SELECT 1 AS one {{ d.from_nothing }}) v WHERE 1 = 0
  {% else %}
    {{ d.fence }}
  {% endif %}
{% endmacro %}

{% macro create_table(table) %}
  CREATE {% if d.temporary and table.schema == d.temporary %}TEMPORARY {% endif %}TABLE {{ table | ident }}
{% endmacro %}

{% macro null(type) %}
  {{ d.to_text("NULL" | safe) if type == "text" else ("CAST(NULL AS %s)" | safe) % d.double }}
{% endmacro %}

{# A SELECT of constant rows. `types` maps each column's name to text, integer or double. #}
{% macro constants(types, rows) %}
{% set names = types | map("safe") | list %}
{% if d.json_column and rows | length > 50 %}
SELECT
{% for type in types.values() %}
  {% set column = d.json_column(rows | json_column(loop.index0), {"text": "VARCHAR", "integer": "BIGINT", "double": "DOUBLE"}[type] | safe) %}
  {{ d.first_constant(column) if type == "text" else column }} AS {{ names[loop.index0] }}{{ comma(loop) }}
{% endfor %}
{% elif d.rows_style == "union-or-case" and rows | length > 40 %}
{# Firebird takes only 255 branches in a query, so number the rows and choose each cell. #}
{% set digits = constants({"n": "integer"}, range(16) | batch(1) | list) %}
SELECT
{% for name in names %}
  {{ choose("k" | safe, rows | map(attribute=loop.index0) | map("lit") | list) }} AS {{ name }}{{ comma(loop) }}
{% endfor %}
FROM (
  SELECT 1{% for place in range(("%x" % (rows | length)) | length) %} + d{{ place }}.n * {{ 16 ** place }}{% endfor %} AS k
  FROM {% for place in range(("%x" % (rows | length)) | length) %}{% if place %} CROSS JOIN {% endif %}({{ digits | indent }}) d{{ place }}{% endfor %}

) numbers
WHERE k <= {{ rows | length }}
{% else %}
{% set first = [] %}
{% for type in types.values() %}
  {% set value = rows[0][loop.index0] if rows else none %}
  {% do first.append(null(type) if value is none else d.first_constant(value | lit) if type == "text" else value | lit) %}
{% endfor %}
{% if d.rows_style == "values" and rows %}
SELECT * FROM (VALUES
  ({{ first | join }}){% for row in rows[1:] %},
  ({{ row | lits }}){% endfor %}

) v ({{ names | join }})
{% else %}
SELECT {% for value in first %}{{ value }} AS {{ names[loop.index0] }}{% if not loop.last %}, {% endif %}{% endfor %}{% if d.from_nothing %} {{ d.from_nothing }}{% endif %}

{% if not rows %}
{% if not d.from_nothing %}FROM (SELECT 1 AS one) v {% endif %}WHERE 1 = 0
{% elif d.rows_style in ("union", "union-or-case") %}
{% for row in rows[1:] %}
UNION ALL SELECT {{ row | lits }} {{ d.from_nothing }}
{% endfor %}
{% elif rows[1:] %}
UNION ALL {% if d.rows_style == "union-nested" %}SELECT * FROM ({% endif %}VALUES
{% for row in rows[1:] %}
  {% if d.rows_style == "union-rows" %}ROW{% endif %}({{ row | lits }}){{ comma(loop) }}
{% endfor %}
{% if d.rows_style == "union-nested" %}){% endif %}
{% endif %}
{% endif %}
{% endif %}
{% endmacro %}
