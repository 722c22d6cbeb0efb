{# Puts the rows of `staged` in the place of a table's own. `passed` is a table that only exists if the
   check passed, for a client that carries on after an error. #}
{% set columns = names | map("ident") | join %}
-- Replace: the table itself stays, with its grants, indexes, row security and views.
{% if d.overwrite %}
{# The engine refuses to overwrite a table that the statement reads, and so finds a hidden source. #}
{{ d.overwrite }} {{ table | ident }} ({{ columns }})
SELECT * FROM {{ staged | ident }}
UNION ALL SELECT r.* FROM {{ staged | ident }} r CROSS JOIN {{ rows }} t WHERE 1 = 0;
{% else %}
{% if d.lock_table %}
{{ d.lock_table(table | ident) }};
{% endif %}
{% if passed %}
{% set allowed %}EXISTS (SELECT 1 FROM {{ passed | ident }}){% endset %}
DELETE FROM {{ table | ident }} WHERE {{ allowed }} AND (SELECT COUNT(*) FROM {{ staged | ident }}) >= 0;
INSERT{% if d.or_rollback %} {{ d.or_rollback }}{% endif %} INTO {{ table | ident }} ({{ columns }})
SELECT * FROM {{ staged | ident }} WHERE {{ allowed }};
{% else %}
{{ d.empty(table | ident, table | ident | as_text) }};
{% if staged %}
INSERT INTO {{ table | ident }} ({{ columns }})
SELECT * FROM {{ staged | ident }};
{% endif %}
{% endif %}
{% endif %}
