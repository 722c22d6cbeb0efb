SELECT table_name, table_type = 'VIEW'
FROM information_schema.tables
{% if schema | length == 2 %}
WHERE table_catalog ILIKE {{ schema[0] | lit }} AND table_schema ILIKE {{ schema[1] | lit }}
{% elif schema %}
WHERE (table_catalog = CURRENT_DATABASE() AND LOWER(table_schema) = LOWER({{ schema[0] | lit }}))
   OR (LOWER(table_catalog) = LOWER({{ schema[0] | lit }}) AND table_schema = 'main')
{% else %}
WHERE (table_catalog = CURRENT_DATABASE() AND table_schema = CURRENT_SCHEMA())
   OR table_catalog = 'temp'
{% endif %}
