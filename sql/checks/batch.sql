-- Batch: the rows to compare with a model. They are counted as one class, as they may have none.
SELECT
{% for column in columns %}
  {{ column }},
{% endfor %}
  1 AS {{ label | ident }}
FROM {{ rows }} t
