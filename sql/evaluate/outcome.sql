{# The rank of a row's true class. #}
CASE nbsql_class{% for label in classes %} WHEN {{ label | lit }} THEN {{ loop.index }}{% endfor %} END
