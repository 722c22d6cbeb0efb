{# Makes cells missing. Their marks move to a column of their own, to be given back as typed. #}
ALTER TABLE {{ table | ident }} ADD COLUMN IF NOT EXISTS mark{{ at }} VARCHAR;

UPDATE {{ table | ident }} SET mark{{ at }} = c{{ at }}, c{{ at }} = NULL WHERE c{{ at }} IN ({{ marks | lits }})
