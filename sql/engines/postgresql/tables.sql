{# Only a plain table has row ids of its own, so everything else counts as a view. #}
SELECT relname, relkind <> 'r'
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm', 'f')
{% if schema %}
  AND nspname = {{ schema[-1] | lit }}
{% else %}
  AND PG_TABLE_IS_VISIBLE(c.oid) AND nspname <> 'pg_catalog'
{% endif %}
