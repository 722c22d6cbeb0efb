{# The user's rows. The line breaks end any comment that closes --query, --where or --test-where. #}
{% if not (query or where or row_id or tested) %}
{{ table | ident }}
{% elif query and not (where or tested) %}
(
  {{ query }}
)
{% else %}
(
{% if tested %}
  SELECT {% if query %}q{% else %}{{ table.name | ident }}{% endif %}.*, CASE WHEN (
    {{ tested }}
  ) THEN 1 ELSE 0 END AS nbsql_tested
{%- else %}
  SELECT *
{%- endif %}
{% if row_id %}, {{ d.row_id }} AS nbsql_key{% endif %} FROM {% if query %}(
    {{ query }}
  ) q{% else %}{{ table | ident }}{% endif %}

{% if where %}
  WHERE (
    {{ where }}
  )
{% endif %}
)
{% endif %}
