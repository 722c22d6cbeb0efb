Existing AS (
  SELECT object_id, CASE type WHEN 'U' THEN N'table' WHEN 'V' THEN N'view' ELSE N'other' END AS kind,
    CASE WHEN object_id IN (SELECT referenced_object_id FROM sys.foreign_keys) THEN 1 ELSE 0 END AS is_referenced
  FROM sys.objects WHERE object_id = OBJECT_ID({{ entry }})
)
