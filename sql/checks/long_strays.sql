{# The values of these attributes that are neither what they should be nor a mark for missing. #}
(
  SELECT attribute, val FROM Vertical
  WHERE attribute IN ({{ names | lits }}) AND {{ is_stray }}
)
