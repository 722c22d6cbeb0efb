SELECT {{ columns | join }} FROM {{ table | ident }} WHERE 1 = 0
