{% for old, new in names.items() %}
{{ d.rename(old | ident, new | ident, new.name | ident) }};
{% endfor %}
