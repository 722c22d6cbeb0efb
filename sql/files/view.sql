{# The file as the rest of nbsql sees it: its own column names, and values with types. #}
CREATE OR REPLACE VIEW {{ view | ident }} AS
SELECT
{% for column in columns %}
  {{ column.value | indent }} AS {{ column.name | ident }}{{ comma(loop) }}
{% endfor %}
FROM {{ relation }}
