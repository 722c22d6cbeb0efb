{# How one cell x is spelt. #}
{% macro is_number(x) %}CAST({{ x }} AS NUMERIC) = {{ x }}{% endmacro %}
{% macro is_code(x) %}(TYPEOF({{ x }}) = 'text' AND {{ x }} GLOB '0[0-9]*'){% endmacro %}
{% macro is_fraction(x) %}(TYPEOF({{ x }}) = 'real' OR {{ x }} GLOB '*[.eE]*'){% endmacro %}
{% macro is_date(x) %}JULIANDAY({{ d.parse_timestamp(x) }}) IS NOT NULL{% endmacro %}
{% macro is_clock(x) %}{{ d.time_number(x) }} IS NOT NULL{% endmacro %}
