{% for at in positions %}
UPDATE {{ table | ident }} SET c{{ at }} = replace(c{{ at }}, {{ mark | lit }}, '')
WHERE contains(c{{ at }}, {{ mark | lit }});
{% endfor %}
