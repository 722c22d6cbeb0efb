(
  SELECT * FROM {{ rows | indent }} t {{ by_engine }}
{% if share %}
  WHERE {{ random }} < {{ share | lit }}
{% endif %}
)
