{# Whether the table or view that predictions are to go to may be replaced. The engine's own
   existing.sql and readers.sql read its catalog into three stages:
     Existing (kind, is_referenced, is_elsewhere): a row if the name is taken
     Fields (name): its columns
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
{% if columns %}
  WHEN (SELECT COUNT(*) FROM Fields) <> {{ columns | length }}
    OR EXISTS (SELECT 1 FROM Fields WHERE LOWER(name) NOT IN (
      {%- for name in columns %}{% if not loop.first %}, {% endif %}LOWER({{ name | lit }}){% endfor %}))
    THEN {{ found.OTHER_COLUMNS }}
{% endif %}
  ELSE 0
END AS obstacle
FROM (SELECT COUNT(*) AS n FROM Existing) e
