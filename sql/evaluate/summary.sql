{# A histogram for each split would be too much to fetch. So one copy of the buckets is summed over the splits,
   and the other over the buckets, to what each split's AUC needs. LEFT keeps the scoring from being run twice. #}
SELECT k, split, actual, outcome, tenth, SUM(hits) AS hits, SUM(misses) AS misses, SUM(amount) AS amount,
  MIN(lowest) AS lowest, MAX(highest) AS highest, SUM(ordered_pairs) AS ordered_pairs
FROM (
  SELECT k, actual, hits, misses, amount, lowest, highest, ordered_pairs,
    CASE WHEN pooled = 1 THEN 0 ELSE split END AS split,
    CASE WHEN pooled = 1 OR k = 0 THEN outcome ELSE 0 END AS outcome,
    CASE WHEN pooled = 1 THEN tenth ELSE 0 END AS tenth
  FROM (
    SELECT b.*,
      hits * (SUM(misses) OVER (PARTITION BY k, split ORDER BY outcome, tenth) - misses * {{ 0.5 | lit }})
        AS ordered_pairs
    FROM Buckets b
  ) b
  {%+ if is_left %}LEFT {% endif %}JOIN ({{ copies | indent(2) }}) copies ON pooled = 0 OR k > 0
) copied
GROUP BY k, split, actual, outcome, tenth
