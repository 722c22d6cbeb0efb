{% from "files/cells.sql" import value %}
CREATE OR REPLACE VIEW {{ view | ident }} AS
SELECT
{% for reading in readings %}
  {{ value(reading) | indent }} AS {{ reading.name | ident }},
{% endfor %}
{% for reading in readings if reading.twin %}
  c{{ reading.at }} AS {{ reading.twin | ident }},
{% endfor %}
FROM {{ table | ident }}
