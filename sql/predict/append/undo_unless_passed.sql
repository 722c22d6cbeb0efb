-- Check: undo everything if the client carried on after an error.
CREATE TABLE {{ verdict | ident }} (passed CHECK (passed));
INSERT{{ or_rollback }} INTO {{ verdict | ident }} SELECT {{ all_passed }}
