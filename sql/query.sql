{# Stages and a final SELECT as one statement, which may fill a table or make a view. #}
{% set body %}
{% if stages %}
WITH
{{ stages | join(",\n") }}{% if create and not d.create_as %},
Result AS (
  {{ select | indent }}
){% endif %}

{% endif %}
{% if insert and d.with_before_insert %}
INSERT INTO {{ insert | ident }} ({{ names | map("safe") | join }})
{% endif %}
{% if create and not d.create_as %}
SELECT * INTO {{ create | ident }} FROM Result
{% else %}
{{ select }}
{% endif %}
{% endset %}
{% if insert and not d.with_before_insert %}
INSERT INTO {{ insert | ident }} ({{ names | map("safe") | join }})
{{ body }}
{% elif create and d.create_as %}
{{ d.create_as(create | ident, body) }}
{% else %}
{{ body }}
{% endif %}
