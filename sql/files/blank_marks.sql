{# Makes cells missing. Their marks move to a column of their own, to be given back as typed. #}
UPDATE {{ table | ident }}
SET {{ mark_column }} = {{ cell }}, {{ cell }} = NULL
WHERE {{ cell }} IN ({{ marks | lits }})
