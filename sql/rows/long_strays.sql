{# The first value of a numeric attribute that is neither what it should be nor a mark for missing. #}
{% set strays %}
(
  SELECT attribute, val FROM Vertical
  WHERE attribute IN ({{ names | lits }}) AND {{ m.is_stray(column, "val" | safe) }}
)
{% endset %}
{{ d.first_rows(strays, 1) }}
