-- Replace: only a model of the same table and target.
SELECT 1 FROM {{ info | ident }} WHERE NOT ({{ is_ours }})
