{# Stages and a final SELECT as one statement, which may fill a table or make a view. #}
{% set body %}
{% if stages %}
WITH
{{ stages | join(",\n") }}{% if create and d.selects_into %},
Result AS (
  {{ select | indent }}
){% endif %}

{% endif %}
{% if insert and d.with_before_insert %}
INSERT INTO {{ insert | ident }} ({{ names | map("safe") | join }})
{% endif %}
{% if create and d.selects_into %}
SELECT * INTO {{ create | ident }} FROM Result
{% else %}
{{ select }}
{% endif %}
{% endset %}
{% if insert and not d.with_before_insert %}
INSERT INTO {{ insert | ident }} ({{ names | map("safe") | join }})
{{ body }}
{% elif create and not d.selects_into %}
{{ m.create_table(create) }} AS
{{ body }}
{% else %}
{{ body }}
{% endif %}
