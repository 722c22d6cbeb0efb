{# Whether the table or view that predictions are to go to may be replaced, or added to. The engine's own
   existing.sql and readers.sql read its catalog into three stages:
     Existing (kind, is_referenced, is_elsewhere, cannot_roll_back): a row if the name is taken
     Fields (name, has_default): its columns, and whether each fills itself
     Readers (schema_name, name): itself, and all that shows its rows
   The result is 0, or the number of the first obstacle. A script stops at that. #}
WITH {{ recursive }}
{{ existing }},
{{ readers }}
SELECT CASE
  WHEN n = 0 THEN 0
  WHEN EXISTS (
    SELECT 1 FROM Readers
{% for each in read %}
    {%+ if loop.first %}WHERE{% else %}OR{% endif %} LOWER(name) = LOWER({{ each.name | lit }})
  {% if each.schema %}
      AND LOWER(schema_name) = LOWER({{ each.schema[-1] | lit }})
  {% endif %}
{% endfor %}
  ) THEN {{ found.READ }}
  WHEN (SELECT COUNT(*) FROM Fields WHERE LOWER(name) IN ({{ telltales | lits }})) < {{ telltales | length }}
    THEN {{ found.NOT_PREDICTIONS }}
{% if is_view %}
  WHEN EXISTS (SELECT 1 FROM Existing WHERE kind <> 'view')
    THEN {{ found.NOT_A_VIEW }}
{% else %}
  WHEN EXISTS (SELECT 1 FROM Existing WHERE kind <> 'table')
    THEN {{ found.NOT_A_TABLE }}
  WHEN EXISTS (SELECT 1 FROM Existing WHERE is_referenced = 1)
    THEN {{ found.REFERENCED }}
{% endif %}
{% if must_be_here %}
  WHEN EXISTS (SELECT 1 FROM Existing WHERE is_elsewhere = 1)
    THEN {{ found.ELSEWHERE }}
{% endif %}
{% if must_roll_back %}
  WHEN EXISTS (SELECT 1 FROM Existing WHERE cannot_roll_back = 1)
    THEN {{ found.NO_TRANSACTIONS }}
{% endif %}
{% if columns %}
  WHEN (SELECT COUNT(*) FROM Fields WHERE LOWER(name) IN ({{ columns | join }})) <> {{ columns | length }}
    OR EXISTS (
      SELECT 1 FROM Fields WHERE LOWER(name) NOT IN ({{ columns | join }})
      {%- if allows_defaults %} AND has_default = 0{% endif +%}
    )
    THEN {{ found.OTHER_COLUMNS }}
{% endif %}
  ELSE 0
END AS obstacle
FROM (SELECT COUNT(*) AS n FROM Existing) e
