{# Multiples of the golden ratio spread evenly, whatever the keys' stride. #}
{% set key = d.mod("(%s + %d)" | safe % (d.mod("nbsql_key" | safe, prime), prime), prime) %}
Sampled AS (
  SELECT * FROM {{ source.relation }} t
  WHERE {{ d.mod("%s * 1327217885" | safe % key, prime) }} < {{ (share * prime) | int }}
{% if d.sorts_samples %}
  ORDER BY nbsql_key
{% endif %}
)
