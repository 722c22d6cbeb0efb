SELECT name, engine LIKE '%View' AS is_view
FROM system.tables WHERE database = {% if schema %}{{ schema | lit }}{% else %}currentDatabase(){% endif %}
