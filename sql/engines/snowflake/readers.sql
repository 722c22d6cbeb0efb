{# The catalog that knows what a view reads is hours behind, so this looks for the name after the view's FROM. #}
Fields AS (
  SELECT column_name AS name,
    CASE WHEN column_default IS NOT NULL OR is_identity = 'YES' THEN 1 ELSE 0 END AS has_default
  FROM {% if table.schema[1:] %}{{ table.schema[0] | ident }}.{% endif %}information_schema.columns c
  JOIN Existing e ON e.table_schema = c.table_schema AND e.table_name = c.table_name
),
ViewWords AS (
  SELECT table_schema, table_name,
    REGEXP_REPLACE(UPPER(SUBSTR(view_definition, POSITION('FROM', UPPER(view_definition)))) || ' ', '\\W+', ' ')
      AS words
  FROM {% if table.schema[1:] %}{{ table.schema[0] | ident }}.{% endif %}information_schema.views
),
Readers (schema_name, name, depth) AS (
  SELECT table_schema, table_name, 0 FROM Existing
  UNION ALL
  SELECT v.table_schema, v.table_name, r.depth + 1
  FROM Readers r JOIN ViewWords v ON CONTAINS(v.words, REGEXP_REPLACE(' ' || UPPER(r.name) || ' ', '\\W+', ' '))
  WHERE r.depth < 3
)
