{% from "files/cells.sql" import value with context %}
CREATE OR REPLACE VIEW {{ view | ident }} AS
SELECT
{% for each in shown %}
  {% if each.is_respelled %}
  plain AS {{ each.column.sql_name | ident }},
  {% else %}
  {{ value(each.at, each.cast) | indent }} AS {{ each.column.sql_name | ident }},
  {% endif %}
{% endfor %}
{% for each in shown if each.column.as_typed %}
  {% if each.at in blanked %}
  coalesce(c{{ each.at }}, mark{{ each.at }}) AS {{ each.column.as_typed | ident }},
  {% else %}
  c{{ each.at }} AS {{ each.column.as_typed | ident }},
  {% endif %}
{% endfor %}
FROM {{ table | ident }}
