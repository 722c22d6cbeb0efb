LongNumbers AS (
  SELECT val AS {{ column.name | ident }} FROM Vertical WHERE attribute IN ({{ names | lits }})
)
