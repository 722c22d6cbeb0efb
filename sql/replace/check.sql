{# Whether the table or view that predictions are to go to may be replaced. Each engine's file beside
   this one reads its catalog into three stages:
     Existing (kind, is_referenced, is_elsewhere): a row if the name is taken
     Fields (name): its columns
     Readers (schema_name, name): itself, and all that shows its rows
   The result is 0, or the number of the first obstacle. A script stops at that. #}
{% import "replace/" + catalog + ".sql" as engine with context %}
{% macro obstacle(name) %}
  {% if stops %}
    {{ m.fail(obstacles[name].message, "n" | safe) }}
  {% else %}
    {{ obstacles[name].number }}
  {% endif %}
{% endmacro %}
{% if not replace %}
WITH
{{ engine.existing() }}
SELECT CASE WHEN n = 0 THEN 0 ELSE {{ obstacle("exists") }} END AS obstacle
{% else %}
WITH{% if d.recursive %} {{ d.recursive }}{% endif %}

{{ engine.existing() }},
{{ engine.fields() }},
{{ engine.readers() }}
SELECT CASE
  WHEN n = 0 THEN 0
  WHEN EXISTS (
    SELECT 1 FROM Readers
{% for each in read %}
    {{ ("WHERE" if loop.first else "OR") | safe }} LOWER(name) = LOWER({{ each.name | lit }})
  {% if each.schema %}
      AND LOWER(schema_name) = LOWER({{ each.schema[-1] | lit }})
  {% endif %}
{% endfor %}
  ) THEN {{ obstacle("read") }}
  WHEN (SELECT COUNT(*) FROM Fields WHERE LOWER(name) IN ({{ telltales | lits }})) < {{ telltales | length }}
    THEN {{ obstacle("not predictions") }}
  WHEN EXISTS (SELECT 1 FROM Existing WHERE kind <> {{ kind | lit }})
    THEN {{ obstacle("not a " + kind) }}
{% if kind == "table" %}
  WHEN EXISTS (SELECT 1 FROM Existing WHERE is_referenced = 1)
    THEN {{ obstacle("referenced") }}
{% endif %}
{% if stops and d.search_path and not table.schema %}
  WHEN EXISTS (SELECT 1 FROM Existing WHERE is_elsewhere = 1)
    THEN {{ obstacle("elsewhere") }}
{% endif %}
{% if columns %}
  WHEN (SELECT COUNT(*) FROM Fields) <> {{ columns | length }}
    OR EXISTS (SELECT 1 FROM Fields WHERE LOWER(name) NOT IN (
  {% for name in columns %}
      LOWER({{ name | lit }}){{ comma(loop) }}
  {% endfor %}
    ))
    THEN {{ obstacle("other columns") }}
{% endif %}
  ELSE 0
END AS obstacle
{% endif %}
FROM (SELECT COUNT(*) AS n FROM Existing) e
