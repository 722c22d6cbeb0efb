(
  SELECT 1 AS one FROM {{ rows | indent }} t
  WHERE {{ conditions | join("\nOR ") | indent(2) }}
)
