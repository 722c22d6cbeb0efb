{# The user's rows. The line breaks end any comment that closes --query or --where. #}
{% if not query and not where and not row_id %}
{{ table | ident }}
{% else %}
(
{% if query and not where %}
  {{ query }}
{% else %}
  SELECT *{% if row_id %}, {{ d.row_id }} AS nbsql_key{% endif %} FROM {% if query %}(
    {{ query }}
  ) q{% else %}{{ table | ident }}{% endif %}

{% if where %}
  WHERE (
    {{ where }}
  )
{% endif %}
{% endif %}
)
{% endif %}
