{# The protocol gives TEXT and BLOB the same type number. #}
SELECT
{% for name in names %}
  CHARSET(t.{{ name | ident }}){{ comma(loop) }}
{% endfor %}
FROM (SELECT 1) one LEFT JOIN (SELECT * FROM {{ relation }} t LIMIT 0) t ON 1 = 1
