DELETE FROM {{ table | ident }}{% if always %} WHERE {{ always }}{% endif %}
