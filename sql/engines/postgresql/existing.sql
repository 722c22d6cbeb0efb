{# A table is only made where its name means nothing yet, so only a view can land in another schema. #}
Existing AS (
  SELECT oid, CASE WHEN relkind IN ('r', 'p') THEN 'table' WHEN relkind = 'v' THEN 'view' ELSE 'other' END AS kind,
    EXISTS (SELECT 1 FROM pg_constraint WHERE confrelid = c.oid)::int AS is_referenced,
    (relkind = 'v' AND relnamespace <> TO_REGNAMESPACE(QUOTE_IDENT(CURRENT_SCHEMA())))::int AS is_elsewhere
  FROM pg_class c WHERE oid = TO_REGCLASS({{ entry }})
)
