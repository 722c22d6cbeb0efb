{# Conditions that are true, or else stop the statement. They keep SQL that was written for one
   model from scoring in silence with another. #}
{% macro insist(condition, message, from) %}
(SELECT CASE WHEN {{ condition }} THEN 1
  ELSE {{ m.fail(message, "COUNT(*)" | safe) }} END
 FROM {{ from | indent }}) = 1
{% endmacro %}

{% macro matching(test, count) %}
  SUM(CASE WHEN {{ test }} THEN 1 ELSE 0 END) = {{ count }}
{% endmacro %}

{% macro format(info, version, layouts=()) %}
  {% set test %}(item = 'format' AND name = {{ version | string | lit }}){% if layouts %} OR (item = 'layout' AND name IN ({{ layouts | lits }})){% endif %}{% endset %}
  {{ insist(matching(test, 2 if layouts else 1), "The model is gone or has changed since this SQL was written. Write it again.", info | ident) }}
{% endmacro %}

{% macro declared(info, families, target_kind) %}
  {% set test %}
    item = 'pair' OR (item = 'feature'{% for family, names in families.items() %} AND NOT (kind = {{ family | lit }}{% if names %} AND name IN ({{ names | lits }}){% endif %}){% endfor %}){% if target_kind %} OR (item = 'target' AND kind <> {{ target_kind | lit }}){% endif %}
  {% endset %}
  {{ insist(matching(test, 0), "The model uses a column, type or pair that --columns does not declare.", info | ident) }}
{% endmacro %}

{% macro has_classes(priors, labels, only) %}
  {% set test %}class IN ({{ labels | lits }}){% endset %}
  {% set condition %}{{ matching(test, labels | length) }}{% if only %} AND COUNT(*) = {{ labels | length }}{% endif %}{% endset %}
  {{ insist(condition, "The model has other classes than this SQL was written for.", priors | ident) }}
{% endmacro %}

{% macro unique(source, ids) %}
  {% set cells = [] %}
  {% for id in ids %}{% do cells.append(m.cell(id)) %}{% endfor %}
  {% set repeated %}(SELECT 1 AS one FROM {{ source.relation }} t GROUP BY {{ cells | join }} HAVING COUNT(*) > 1 OR {{ cells | join(" IS NULL OR ") }} IS NULL) repeats{% endset %}
  {{ insist("COUNT(*) = 0" | safe, "The --id must be unique and never NULL.", repeated) }}
{% endmacro %}

{% macro filled(source, id) %}
  {% set nameless %}(SELECT 1 AS one FROM {{ source.relation }} t WHERE {{ m.cell(id) }} IS NULL) nameless{% endset %}
  {{ insist("COUNT(*) = 0" | safe, "An integer --id must never be NULL in this script.", nameless) }}
{% endmacro %}

{# Otherwise keeping each group together would tear an id apart. #}
{% macro nested(source, ids, groups) %}
{% set torn %}
(
  SELECT 1 AS one
  FROM (
    SELECT DISTINCT
{% for column in ids + groups %}
      {{ m.sameness(column) }} AS k{{ loop.index }}{{ comma(loop) }}
{% endfor %}
    FROM {{ source.relation }} t WHERE NOT ({{ m.all_null(ids) }})
  ) pairs
  GROUP BY {% for id in ids %}k{{ loop.index }}{{ comma(loop) }} {% endfor %}HAVING COUNT(*) > 1
) torn
{% endset %}
{% set message = "Rows that share an --id lie in more than one --group, so both cannot stay together." %}
{{ insist("COUNT(*) = 0" | safe, message + " Give only one, and --exclude the other.", torn) }}
{% endmacro %}
