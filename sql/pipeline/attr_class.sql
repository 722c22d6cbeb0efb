{# The article's query for each attribute. Live fits get the same counts from fast/attr_class.sql.
   Only a model with pairs has `given`, and only one with Gaussians has `no_moments`, two more columns. #}
-- AttrClass: the rows of each class, and how often each value of each attribute occurs with it. These are the model.
SELECT {{ exact_prior }} AS attribute, {{ NOTHING }} AS val, {% if shape.pairs %}{{ NOTHING }} AS given, {% endif -%}
  nbsql_class AS class, {{ count }} AS freq{{ no_moments }} FROM RawData GROUP BY nbsql_class
{% for term in terms %}
UNION ALL SELECT {{ term.name | lit }}, {{ term.val }}, {% if shape.pairs %}{{ term.given }}, {% endif -%}
  nbsql_class, {{ count }}{{ no_moments }} FROM RawData WHERE {{ term.is_filled }} GROUP BY {{ term.keys }}, nbsql_class
{% endfor %}
