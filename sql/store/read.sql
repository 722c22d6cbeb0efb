{# A whole model in one statement, so that a refit cannot come between its parts. With `lines`,
   each row is one line of hex digits and numbers, which no client's format can alter. #}
{% set text, number = m.null("text"), m.null("double") %}
{% set all %}
SELECT 1 AS part, item AS t1, name AS t2, kind AS t3, detail AS t4, CAST(seq AS {{ d.double }}) AS n1, {{ number }} AS n2, {{ number }} AS n3 FROM {{ tables.info | ident }}
{% if whole %}
UNION ALL
SELECT 2, attribute, val, NULL, NULL, low, high, centre FROM {{ tables.bins | ident }}
UNION ALL
SELECT 3, attribute, val, given, class, freq, total, squares FROM {{ tables.attrclass | ident }}
{% endif %}
{% endset %}
{% if lines %}
{% set fields = [d.integer_text("part" | safe), d.integer_text("COUNT(*) OVER ()" | safe)] %}
{% for name in ("t1", "t2", "t3", "t4") %}
  {% do fields.append("CASE WHEN %s IS NULL THEN '-' ELSE %s END" | safe % (name, d.hex(name | safe))) %}
{% endfor %}
{% for name in ("n1", "n2", "n3") %}
  {% do fields.append("CASE WHEN %s IS NULL THEN '-' ELSE %s END" | safe % (name, (d.float_text or d.to_text)(name | safe))) %}
{% endfor %}
{% set line = namespace(sql="nbsql" | lit) %}
{% for field in fields %}
  {% set line.sql = d.concat(line.sql, d.concat(":" | lit, field)) %}
{% endfor %}
SELECT {{ d.concat(line.sql, ":end" | lit) }} AS line
FROM (
  {{ all | indent }}
) parts
{% else %}
{{ all }}
{% endif %}
