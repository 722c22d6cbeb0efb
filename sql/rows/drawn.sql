{# The limit is never reached. It keeps the engine from drawing again for each later use. #}
{% set drawn %}
{% if by_engine %}
(SELECT * FROM {{ source.relation }} t {{ d.sample_rows((100 * share) | lit) }})
{% else %}
(
  SELECT * FROM {{ source.relation | indent }} t
  {% if blocks_percent %}
  {{ d.sample_blocks(("%.6f" % blocks_percent) | safe) }}
  {% endif %}
  WHERE {{ d.random }} < {{ share | lit }}
)
{% endif %}
{% endset %}
Drawn AS (
  {{ d.first_rows(drawn, most) | indent }}
)
