{# A whole model in one statement, so that a refit cannot come between its parts.
   Weights that follow from the counts are left out. #}
SELECT 1 AS part, item AS t1, name AS t2, kind AS t3, detail AS t4,
  CAST(seq AS {{ DOUBLE }}) AS n1, {{ NULL_DOUBLE }} AS n2, {{ NULL_DOUBLE }} AS n3
FROM {{ tables.info | ident }}
{% if whole %}
UNION ALL SELECT 2, attribute, val, NULL, NULL, low, high, centre FROM {{ tables.bins | ident }}
UNION ALL SELECT 3, attribute, val, given, class, freq, total, squares FROM {{ tables.attrclass | ident }}
UNION ALL SELECT 4, attribute, val, given, class, weight, mean, curve FROM {{ tables.weights | ident }}
WHERE EXISTS (SELECT 1 FROM {{ tables.info | ident }} WHERE item = 'learned')
{% endif %}
{# A probe has no rows. It fails on a table that is missing, or is not a model's. #}
{% for probe in probes %}
UNION ALL SELECT 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL FROM ({{ probe }}) p
{% endfor %}
