{% for table in tables %}
{% set what = "VIEW" | safe if view else "TABLE" | safe %}
{% set plain %}DROP {{ what }} {{ table | ident }}{% endset %}
{{ d.drop(what, table | ident, plain | as_text) }};
{% endfor %}
