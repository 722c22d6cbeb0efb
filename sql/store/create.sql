{% set types = {"text": d.key_type, "long text": d.long_text, "double": d.double, "integer": "INTEGER" | safe} %}
{% for table, part in tables.items() %}
{% set columns = [] %}
{% for name, type in parts[part].items() %}
  {% do columns.append("%s %s%s" | safe % (name, types[type], " NOT NULL" if name in ("seq", "item") and d.transactions else "")) %}
{% endfor %}
{% if part == "info" and d.transactions %}
  {% do columns.append("PRIMARY KEY (seq)" | safe) %}
{% elif d.table_extras %}
  {% do columns.append(d.table_extras("class" | safe if part == "priors" else "attribute, val" | safe)) %}
{% endif %}
{% set body %}
{% for line in columns | batch(5 if d.key_type | length < 20 else 2) %}
{{ line | join }}{{ comma(loop) }}
{% endfor %}
{% endset %}
{% set plain %}CREATE TABLE {{ table | ident }} ({{ columns | join }}){% endset %}
{% if loop.first %}
{% if probe %}
-- Tables: stop here if a table of one of these names is not a model's.
{% elif new %}
-- Tables: new ones, to work in.
{% else %}
-- Tables: made on the first run.
{% endif %}
{% endif %}
{% if new %}
{{ m.create_table(table) }} (
  {{ body | indent }}
);
{% else %}
{{ d.create_missing(table | ident, body | indent, table | ident | as_text, plain | as_text) }};
{% endif %}
{% if probe %}
SELECT {{ parts[part] | map("safe") | join }} FROM {{ table | ident }} WHERE 1 = 0;
{% endif %}
{% endfor %}
