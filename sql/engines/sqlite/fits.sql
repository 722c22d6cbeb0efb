{# Whether the cell x is like the first ones of its column. #}
{% if like == "integers" %}
TYPEOF({{ x }}) IN ('integer', 'null') OR CAST(CAST({{ x }} AS INTEGER) AS TEXT) = CAST({{ x }} AS TEXT)
{% elif like == "integers in text" %}
CAST(CAST({{ x }} AS INTEGER) AS TEXT) = {{ x }}
{% elif like == "numbers" %}
TYPEOF({{ x }}) IN ('real', 'integer') OR ({{ is_number }} AND NOT {{ is_code }})
{% elif like == "dates" %}
LENGTH({{ x }}) = 10 AND {{ is_date }}
{% elif like == "timestamps" %}
{{ is_date }}
{% else %}
{{ x }} COLLATE BINARY IN (
  SELECT f.{{ name | ident }} FROM {{ relation }} f WHERE f.{{ name | ident }} IS NOT NULL LIMIT {{ first }}
)
{% endif %}
