{# DDL is not rolled back here, so a table behind a view would be lost for good. #}
{% set probe %}SELECT predicted FROM {{ table | ident }} WHERE 1 = 0{% endset %}
-- Check: replace only a table of predictions, since the rows may be read from any other.
{% if d.unless_missing %}
{{ d.unless_missing(probe | as_text) }};
{% else %}
CREATE TABLE IF NOT EXISTS {{ table | ident }} AS SELECT * FROM {{ new | ident }} WHERE 1 = 0;
{{ probe }};
{% endif %}
