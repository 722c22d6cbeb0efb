-- Append: the table itself stays, with its grants, indexes, row security and views.
INSERT{{ or_rollback }} INTO {{ table | ident }} ({{ columns | join }}){{ options }}
SELECT * FROM {{ batch | ident }}{% if gate %} WHERE {{ gate }}{% endif %}
