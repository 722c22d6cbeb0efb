{# A DROP cannot be made conditional, so this takes it back. #}
-- Check: undo everything if the client carried on after the check failed.
CREATE TABLE IF NOT EXISTS {{ passed | ident }} AS SELECT 1 AS obstacle;
CREATE TABLE {{ verdict | ident }} (obstacle CHECK (obstacle = 0));
INSERT{{ or_rollback }} INTO {{ verdict | ident }} SELECT obstacle FROM {{ passed | ident }}
