SHOW VIEWS{% if schema %} IN {{ schema | ident }}{% endif %}
