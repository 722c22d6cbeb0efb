-- Classifies rows with a Naive Bayes model.
-- Written by nbsql for duckdb.
--
-- Reads:      wide, m_bins, m_priors, m_weights, m_info
-- Creates:    nothing
-- Privileges: SELECT on what it reads
-- Run:        duckdb -bail DATABASE < SCRIPT

WITH
-- Numbered: a number for each row.
Numbered AS MATERIALIZED (
  SELECT
    t."id",
    t."color",
    t."size",
    t."x",
    t."day",
    CAST(ROW_NUMBER() OVER () AS BIGINT) AS nbsql_row
  FROM "wide" t
  WHERE (SELECT CASE WHEN SUM(CASE WHEN (item = 'format' AND name = '1') THEN 1 ELSE 0 END) = 1 THEN 1
      ELSE CAST(ERROR('nbsql: The model is gone or has changed since this SQL was written. Write it again. #') AS INTEGER) END
     FROM "m_info") = 1
    AND (SELECT CASE WHEN SUM(CASE WHEN item = 'pair' OR (item = 'feature' AND NOT (kind = 'text' AND name IN ('color', 'size')) AND NOT (kind = 'number' AND name IN ('x')) AND NOT (kind = 'date' AND name IN ('day'))) OR (item = 'target' AND kind <> 'text') THEN 1 ELSE 0 END) = 0 THEN 1
      ELSE CAST(ERROR('nbsql: The model uses a column, type or pair that --columns does not declare. #') AS INTEGER) END
     FROM "m_info") = 1
    AND (SELECT CASE WHEN SUM(CASE WHEN class IN ('no', 'yes') THEN 1 ELSE 0 END) = 2 AND COUNT(*) = 2 THEN 1
      ELSE CAST(ERROR('nbsql: The model has other classes than this SQL was written for. #') AS INTEGER) END
     FROM "m_priors") = 1
    AND (SELECT CASE WHEN COUNT(*) = 0 THEN 1
      ELSE CAST(ERROR('nbsql: The --id must be unique and never NULL. #') AS INTEGER) END
     FROM (SELECT 1 AS one FROM "wide" t GROUP BY t."id" HAVING COUNT(*) > 1 OR t."id" IS NULL) repeats) = 1
),
-- Inputs: the rows made vertical, with a row for each attribute.
InputsUnbinned AS (
  SELECT
    nbsql_row, a.attribute,
    CASE a.attribute
      WHEN '(prior)' THEN '-'
      WHEN 'color' THEN COALESCE(RTRIM(CAST(t."color" AS VARCHAR) COLLATE "binary", ' '), '(nbsql: missing)')
      WHEN 'size' THEN COALESCE(RTRIM(CAST(t."size" AS VARCHAR) COLLATE "binary", ' '), '(nbsql: missing)')
      WHEN 'x' THEN COALESCE(CASE WHEN ABS(CAST(t."x" AS DOUBLE)) < 9e18 THEN CASE WHEN CAST(t."x" AS DOUBLE) = FLOOR(CAST(t."x" AS DOUBLE)) THEN CAST(CAST(CAST(t."x" AS DOUBLE) AS BIGINT) AS VARCHAR) ELSE TRIM(TRAILING '0' FROM CAST(CAST(CAST(CAST(t."x" AS DOUBLE) AS VARCHAR) AS DECIMAL(38, 18)) AS VARCHAR)) END WHEN ABS(CAST(t."x" AS DOUBLE)) < 1e+308 THEN CAST(CAST(t."x" AS DOUBLE) AS VARCHAR) END, '(nbsql: missing)')
      WHEN 'day' THEN COALESCE(CAST(t."day" AS VARCHAR), '(nbsql: missing)')
    END AS val,
    CASE a.attribute
      WHEN 'x' THEN CASE WHEN ABS(CAST(t."x" AS DOUBLE)) < 1e+308 THEN CAST(t."x" AS DOUBLE) END
      WHEN 'day' THEN CAST(EPOCH(t."day") AS DOUBLE)
    END AS x
  FROM Numbered t
  CROSS JOIN (
    SELECT * FROM (VALUES
      ('(prior)' COLLATE "binary"),
      ('color'),
      ('size'),
      ('x'),
      ('day')
    ) v (attribute)
  ) a
),
Inputs AS (
  SELECT nbsql_row, c.attribute, COALESCE(b.val, c.val) AS val, c.x - b.centre AS x
  FROM InputsUnbinned c
  LEFT JOIN "m_bins" b ON b.attribute = c.attribute AND c.x > b.low AND c.x <= b.high
),
-- Fit: for each row and class, the log prior plus the sum of the logs.
Fit AS (
  SELECT nbsql_row, w.class, SUM(w.weight - COALESCE(w.curve * (c.x - w.mean) * (c.x - w.mean), 0)) AS score
  FROM Inputs c
  JOIN "m_weights" w ON w.attribute = c.attribute AND w.val = c.val
  GROUP BY nbsql_row, w.class
),
Best AS (
  SELECT f.*, k.class_rank, MAX(score) OVER (PARTITION BY nbsql_row) AS best
  FROM Fit f
  JOIN "m_priors" k ON k.class = f.class
),
-- Odds: the highest score wins, and a tie goes to the greatest class.
Odds AS (
  SELECT t."id" AS c1, o.*
  FROM Numbered t
  JOIN (
    SELECT nbsql_row, MAX(best) AS best, SUM(EXP(score - best)) AS total,
      MAX(CASE WHEN class = 'no' THEN score END) AS s1,
      MAX(CASE WHEN class = 'yes' THEN score END) AS s2,
      MAX(CASE WHEN score >= best - 1e-09 THEN class_rank END) AS highest
    FROM Best GROUP BY nbsql_row
  ) o ON o.nbsql_row = t.nbsql_row
),
-- Decision: the winner and its probability.
Decision AS (
  SELECT t.*,
    CASE WHEN best > (-5e+199) THEN highest END AS winner,
    CASE WHEN best > (-5e+199) THEN 1 / total END AS probability
  FROM Odds t
)
SELECT
  t.c1 AS "id",
  k.class AS predicted,
  t.probability,
CASE WHEN t.probability IS NOT NULL THEN EXP(s1 - best) / total END AS "p_no",
CASE WHEN t.probability IS NOT NULL THEN EXP(s2 - best) / total END AS "p_yes"
FROM Decision t
LEFT JOIN "m_priors" k ON k.class_rank = t.winner
ORDER BY t.nbsql_row;
