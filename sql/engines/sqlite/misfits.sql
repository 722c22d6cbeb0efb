{# In one scan: for each column, how many cells are unlike its first ones. #}
SELECT
{% for misfit in misfits %}
  COUNT(*) FILTER (WHERE {{ misfit }}){{ comma(loop) }}
{% endfor %}
FROM {{ relation }} t
WHERE {{ misfits | join("\n  OR ") }}
