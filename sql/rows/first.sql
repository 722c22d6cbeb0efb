FirstRows AS (
  {{ d.first_rows(source.relation, count) | indent }}
)
