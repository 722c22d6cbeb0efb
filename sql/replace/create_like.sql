{% set like %}SELECT * FROM {{ staged | ident }} WHERE 1 = 0{% endset %}
{% set plain %}CREATE TABLE {{ table | ident }} AS {{ like }}{% endset %}
-- Tables: made on the first run.
{{ d.create_missing_as(table | ident, staged | ident, table | ident | as_text, plain | as_text) }};
