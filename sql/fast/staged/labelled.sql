SELECT * FROM {{ table | ident }} WHERE class IS NOT NULL AND freq > 0
