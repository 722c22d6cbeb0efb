-- Bins: where each numeric attribute is cut.
SELECT {{ attribute }},
  CASE WHEN centre IS NULL THEN {{ number_as_text }} ELSE {{ NOTHING }} END AS val,
  COALESCE(LAG({{ high }}) OVER (PARTITION BY {{ attribute }} ORDER BY high), {{ least | lit }}) AS low, high, centre
FROM Edges
