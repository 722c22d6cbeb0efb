{# A name's first part may be a schema or an attached database. #}
{% if schema | length == 2 %}
LOWER(table_catalog) = LOWER({{ schema[0] | lit }}) AND LOWER(table_schema) = LOWER({{ schema[1] | lit }})
{% elif schema %}
((table_catalog = CURRENT_DATABASE() AND LOWER(table_schema) = LOWER({{ schema[0] | lit }}))
  OR (LOWER(table_catalog) = LOWER({{ schema[0] | lit }}) AND table_schema = 'main'))
{% else %}
IN_SEARCH_PATH(table_catalog, table_schema)
{% endif %}
