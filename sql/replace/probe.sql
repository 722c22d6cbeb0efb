{# For an engine whose catalog SQL cannot read. Each statement fails where the check would. #}
-- Check: replace only predictions{% if kind == "table" %}, with the same columns{% endif %}.
{% if kind == "view" %}
CREATE VIEW IF NOT EXISTS {{ table | ident }} AS SELECT 0 AS {{ telltales | map("ident") | join(", 0 AS ") }};
SELECT {{ telltales | map("ident") | join }} FROM {{ table | ident }} WHERE 1 = 0;
{% else %}
SELECT * FROM {{ table | ident }} WHERE 1 = 0
UNION ALL SELECT {{ names | map("ident") | join }} FROM {{ table | ident }} WHERE 1 = 0;
{% endif %}
