-- Check: undo everything if the client carried on after an error.
UPDATE{{ or_rollback }} {{ info | ident }} SET item = NULL WHERE {{ is_incomplete }}
