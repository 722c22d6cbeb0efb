ALTER TABLE {{ table | ident }} ADD COLUMN IF NOT EXISTS {{ column }} VARCHAR
