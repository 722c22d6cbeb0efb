SHOW TABLES{% if schema %} IN {{ schema | ident }}{% endif %}
