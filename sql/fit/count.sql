{# Priors and AttrClass as the article writes them, and as the rest of the counts come from Cells.
   Live fits gather the same counts in fewer scans: see count_bundles.sql. #}
{% set count = "SUM(nbsql_weight)" | safe if weighted else "COUNT(*)" | safe %}
{% set branches = [] %}
{% set no_moments %}{% if shape.moments %}, {{ m.null("double") }} AS total, {{ m.null("double") }} AS squares{% endif %}{% endset %}
{% if terms %}
-- Priors: the rows of each class.
Priors AS (
  SELECT nbsql_class AS class, {{ count }} AS freq FROM RawData GROUP BY nbsql_class
),
{% endif %}
{% for attribute, inputs in terms.items() %}
{% set aliases = inputs | map(attribute="alias") | list %}
{% set branch %}
{% if not inputs %}
SELECT {{ d.first_constant(PRIOR | lit) }} AS attribute, {{ NOTHING | lit }} AS val, {% if shape.pairs %}{{ NOTHING | lit }} AS given, {% endif %}class, freq{{ no_moments }} FROM Priors
{% else %}
SELECT {{ attribute | lit }}, {{ aliases[0] }}, {% if shape.pairs %}{{ m.given(aliases[1:]) }}, {% endif %}nbsql_class, {{ count }}{{ no_moments }} FROM RawData
WHERE {{ aliases | join(" IS NOT NULL AND ") }} IS NOT NULL GROUP BY {{ aliases | join }}, nbsql_class
{% endif %}
{% endset %}
{% do branches.append(branch) %}
{% endfor %}
{% set keys %}attribute, val{% if shape.pairs %}, given{% endif %}{% endset %}
{% if bundled %}
{% set branch %}
SELECT {% if shape.split %}split, {% endif %}{{ keys }}, class, SUM(n) AS freq{{ no_moments }}
FROM Unbundled WHERE val IS NOT NULL{% if shape.pairs %} AND given IS NOT NULL{% endif %}

GROUP BY {% if shape.split %}split, {% endif %}{{ keys }}, class
{% endset %}
{% do branches.append(branch) %}
{% endif %}
{% if cells %}
{% set branch %}
{% set times %}{% if weighted %} * nbsql_weight{% endif %}{% endset %}
SELECT {% if shape.split %}nbsql_split AS split, {% endif %}{{ keys }}, nbsql_class AS class, {{ count }} AS freq{% if shape.moments %}, SUM(x {{ times }}) AS total, SUM(x * x {{ times }}) AS squares{% endif %}

FROM Cells WHERE val IS NOT NULL{% if shape.pairs %} AND given IS NOT NULL{% endif %}

GROUP BY {% if shape.split %}nbsql_split, {% endif %}{{ keys }}, nbsql_class
{% endset %}
{% do branches.append(branch) %}
{% endif %}
-- AttrClass: how often each value of each attribute occurs with each class.
AttrClass AS (
  {{ branches | join("\nUNION ALL\n") | indent }}
)
