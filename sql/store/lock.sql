{% if d.lock and d.transactions %}
-- Replace: one writer at a time.
{{ d.lock(info | ident) }};
{% endif %}
