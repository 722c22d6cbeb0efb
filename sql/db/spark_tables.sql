SHOW {% if views %}VIEWS{% else %}TABLES{% endif %}{% if schema %} IN {{ schema | map("ident") | join(".") }}{% endif %}
