NOT EXISTS (SELECT 1 FROM {{ tables.weights | ident }})
  OR (SELECT COUNT(*) FROM {{ tables.priors | ident }}) NOT BETWEEN 2 AND {{ most }}
{% if is_foreign %}
  OR {{ is_foreign }}
{% endif %}
