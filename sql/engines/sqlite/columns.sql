SELECT name, type, pk FROM pragma_table_xinfo({{ table.parts | reverse | lits }})
