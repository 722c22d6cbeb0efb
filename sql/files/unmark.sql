UPDATE {{ table | ident }}
SET {{ cell }} = replace({{ cell }}, {{ mark | lit }}, '')
WHERE contains({{ cell }}, {{ mark | lit }})
