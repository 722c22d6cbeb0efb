NOT EXISTS (SELECT 1 FROM {{ tables.weights | ident }})
  OR (SELECT COUNT(*) FROM {{ tables.priors | ident }}) NOT BETWEEN 2 AND {{ most }}
{% for part, rows in sizes.items() %}
  OR (SELECT COUNT(*) FROM {{ tables[part] | ident }}) <> {{ rows }}
{% endfor %}
{% if is_foreign %}
  OR {{ is_foreign }}
{% endif %}
