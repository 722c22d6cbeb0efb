{% if replace and not d.replace_view %}
DROP VIEW IF EXISTS {{ view | ident }};
{% endif %}
{{ d.replace_view if replace and d.replace_view else "CREATE VIEW" | safe }} {{ view | ident }} AS
{{ select }};
