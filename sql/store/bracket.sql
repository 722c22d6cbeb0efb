{% if opening and d.begin %}
{{ d.begin }};
{% elif not opening %}
{{ d.commit }};
{% endif %}
