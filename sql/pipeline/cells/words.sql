SELECT {{ columns | join }}
FROM (
  SELECT {{ word | join }} AS word
  FROM {{ rows }} t {{ unnesting }}
{% if info %}
  WHERE (SELECT COUNT(*) FROM {{ info | ident }} WHERE kind LIKE {{ family | lit }})
    {%- if by_character %} > 0{% else %} = 0{% endif +%}
{% endif %}
) w
