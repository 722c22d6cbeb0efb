-- Fits a Naive Bayes model: counts the rows, then turns the counts into weights.
-- Written by nbsql for duckdb.
--
-- Reads:      wide
-- Creates:    m_bins, m_attrclass, m_priors, m_weights, m_info
-- Privileges: SELECT on what it reads; CREATE TABLE, and SELECT, INSERT, UPDATE and DELETE on the model's tables
-- If it fails: the previous model stays whole. Safe to run twice
-- Run:        duckdb -bail DATABASE < SCRIPT

BEGIN;

-- Tables: made on the first run.
CREATE TABLE IF NOT EXISTS "m_bins" (
  attribute VARCHAR COLLATE "binary", val VARCHAR COLLATE "binary",
  low DOUBLE, high DOUBLE,
  centre DOUBLE
);
CREATE TABLE IF NOT EXISTS "m_attrclass" (
  attribute VARCHAR COLLATE "binary", val VARCHAR COLLATE "binary",
  given VARCHAR COLLATE "binary", class VARCHAR COLLATE "binary",
  freq DOUBLE, total DOUBLE,
  squares DOUBLE
);
CREATE TABLE IF NOT EXISTS "m_priors" (
  class VARCHAR COLLATE "binary", class_rank INTEGER,
  freq DOUBLE, probability DOUBLE
);
CREATE TABLE IF NOT EXISTS "m_weights" (
  attribute VARCHAR COLLATE "binary", val VARCHAR COLLATE "binary",
  given VARCHAR COLLATE "binary", class VARCHAR COLLATE "binary",
  probability DOUBLE, weight DOUBLE,
  mean DOUBLE, curve DOUBLE
);
CREATE TABLE IF NOT EXISTS "m_info" (
  seq INTEGER NOT NULL, item VARCHAR COLLATE "binary" NOT NULL,
  name VARCHAR COLLATE "binary", kind VARCHAR COLLATE "binary",
  detail VARCHAR, PRIMARY KEY (seq)
);

-- Replace: readers see the old model until the commit.
DELETE FROM "m_info" WHERE CASE WHEN (item = 'format' AND name <> '1') OR (item = 'source' AND name <> 'wide') OR (item = 'target' AND name <> 'y')
  THEN CAST(ERROR('nbsql: That model is of another table, target or format. Add --replace to overwrite it. #') AS INTEGER) ELSE 1 END = 1;
DELETE FROM "m_bins";
DELETE FROM "m_attrclass";
DELETE FROM "m_priors";
DELETE FROM "m_weights";

-- Bins: where each numeric attribute is cut.
INSERT INTO "m_bins" (attribute, val, low, high, centre)
SELECT * FROM (VALUES
  ('x' COLLATE "binary", '1' COLLATE "binary", (-1e+308), 0.21500029999999998e0, CAST(NULL AS DOUBLE)),
  ('x', '2', 0.21500029999999998e0, 1.6200004e0, NULL),
  ('x', '3', 1.6200004e0, 1e+308, NULL),
  ('day', '1', (-1e+308), 1706443200.8639998e0, NULL),
  ('day', '2', 1706443200.8639998e0, 1707825600.8639998e0, NULL),
  ('day', '3', 1707825600.8639998e0, 1e+308, NULL)
) v (attribute, val, low, high, centre);

-- AttrClass: the counts, which are the model. One statement, so all come from the same rows.
INSERT INTO "m_attrclass" (attribute, val, given, class, freq)
WITH
-- RawData: the rows that have a class, with each value as exact text.
RawData AS NOT MATERIALIZED (
  SELECT
    RTRIM(CAST(t."color" AS VARCHAR) COLLATE "binary", ' ') AS f1_color,
    RTRIM(CAST(t."size" AS VARCHAR) COLLATE "binary", ' ') AS f2_size,
    CAST(CASE WHEN CAST(t."x" AS DOUBLE) <= (-1e+308) THEN NULL WHEN CAST(t."x" AS DOUBLE) <= 0.21500029999999998e0 THEN 1 WHEN CAST(t."x" AS DOUBLE) <= 1.6200004e0 THEN 2 WHEN CAST(t."x" AS DOUBLE) <= 1e+308 THEN 3 END AS VARCHAR) AS f3_x,
    CAST(CASE WHEN CAST(EPOCH(t."day") AS DOUBLE) <= (-1e+308) THEN NULL WHEN CAST(EPOCH(t."day") AS DOUBLE) <= 1706443200.8639998e0 THEN 1 WHEN CAST(EPOCH(t."day") AS DOUBLE) <= 1707825600.8639998e0 THEN 2 WHEN CAST(EPOCH(t."day") AS DOUBLE) <= 1e+308 THEN 3 END AS VARCHAR) AS f4_day,
    RTRIM(CAST(t."y" AS VARCHAR) COLLATE "binary", ' ') AS nbsql_class
  FROM "wide" t
  WHERE RTRIM(CAST(t."y" AS VARCHAR) COLLATE "binary", ' ') IS NOT NULL
),
-- Priors: the rows of each class.
Priors AS (
  SELECT nbsql_class AS class, COUNT(*) AS freq FROM RawData GROUP BY nbsql_class
),
-- AttrClass: how often each value of each attribute occurs with each class.
AttrClass AS (
  SELECT '(prior)' COLLATE "binary" AS attribute, '-' AS val, '-' AS given, class, freq FROM Priors
  UNION ALL
  SELECT 'color', f1_color, '-', nbsql_class, COUNT(*) FROM RawData
  WHERE f1_color IS NOT NULL GROUP BY f1_color, nbsql_class
  UNION ALL
  SELECT 'size', f2_size, '-', nbsql_class, COUNT(*) FROM RawData
  WHERE f2_size IS NOT NULL GROUP BY f2_size, nbsql_class
  UNION ALL
  SELECT 'x', f3_x, '-', nbsql_class, COUNT(*) FROM RawData
  WHERE f3_x IS NOT NULL GROUP BY f3_x, nbsql_class
  UNION ALL
  SELECT 'day', f4_day, '-', nbsql_class, COUNT(*) FROM RawData
  WHERE f4_day IS NOT NULL GROUP BY f4_day, nbsql_class
  UNION ALL
  SELECT 'color | day', f1_color, f4_day, nbsql_class, COUNT(*) FROM RawData
  WHERE f1_color IS NOT NULL AND f4_day IS NOT NULL GROUP BY f1_color, f4_day, nbsql_class
  UNION ALL
  SELECT 'size | color', f2_size, f1_color, nbsql_class, COUNT(*) FROM RawData
  WHERE f2_size IS NOT NULL AND f1_color IS NOT NULL GROUP BY f2_size, f1_color, nbsql_class
  UNION ALL
  SELECT 'x | color', f3_x, f1_color, nbsql_class, COUNT(*) FROM RawData
  WHERE f3_x IS NOT NULL AND f1_color IS NOT NULL GROUP BY f3_x, f1_color, nbsql_class
)
SELECT attribute, val, given, class, freq FROM AttrClass;

-- Priors: P(class), and the order that settles ties.
INSERT INTO "m_priors" (class, class_rank, freq, probability)
WITH
Classes AS (
  SELECT class, freq,
    ROW_NUMBER() OVER (ORDER BY class) AS class_rank,
    CAST(freq AS DOUBLE) / SUM(freq) OVER () AS probability
  FROM "m_attrclass" WHERE attribute = '(prior)'
)
SELECT class, class_rank, freq, probability FROM Classes;

-- Check: stop here, before anything is committed, if there was nothing to learn.
SELECT 1 FROM (SELECT COUNT(*) AS n FROM "m_priors") k
WHERE CASE WHEN n BETWEEN 2 AND 500 THEN 1
  ELSE CAST(ERROR('nbsql: The rows are empty, or do not hold from 2 to 500 classes. #') AS INTEGER) END = 0;

-- Weights: from counts to the logarithms that scoring looks up.
INSERT INTO "m_weights" (attribute, val, given, class, probability, weight)
WITH
-- Grid: every known value with every class, including the pairs that never occurred.
Grid AS (
  SELECT v.attribute, v.val, v.given, k.class, v.pooled, CAST(COALESCE(c.freq, 0) AS DOUBLE) AS seen
  FROM (
    SELECT attribute, val, given, CAST(SUM(freq) AS DOUBLE) AS pooled
    FROM "m_attrclass" WHERE attribute <> '(prior)' GROUP BY attribute, val, given
  ) v
  CROSS JOIN "m_priors" k
  LEFT JOIN "m_attrclass" c ON c.attribute = v.attribute AND c.val = v.val AND c.given = v.given AND c.class = k.class
),
-- Totals: the fraction's two sides. A class with no values of an attribute borrows everyone's.
Totals AS (
  SELECT attribute, val, given, class, seen,
    CASE WHEN SUM(seen) OVER (PARTITION BY attribute, given, class) > 0 THEN seen ELSE pooled END AS n,
    SUM(seen) OVER (PARTITION BY attribute, given, class) AS parent_rows,
    COALESCE(NULLIF(SUM(seen) OVER (PARTITION BY attribute, given, class), 0), SUM(pooled) OVER (PARTITION BY attribute, given, class)) AS class_rows
  FROM Grid
),
-- Smoothed: P(value | class). Zero becomes the floor, kept under what one sighting would earn.
Smoothed AS (
  SELECT attribute, val, given, class,
    CASE WHEN n > 0 THEN n / class_rows
      ELSE LEAST(0.001e0, 1 / class_rows, MIN(CASE WHEN seen > 0 THEN n / class_rows END) OVER (PARTITION BY attribute, val, given)) END AS probability
  FROM Totals
  WHERE attribute NOT IN ('color | day', 'size | color', 'x | color')
),
-- Paired: P(value | parents, class), shrunk toward P(value | class) as if by five rows.
Paired AS (
  SELECT t.attribute, t.val, t.given, t.class, s.probability AS single,
    (t.seen + 5 * s.probability) / (t.parent_rows + 5) AS probability
  FROM Totals t
  JOIN (
    SELECT * FROM (VALUES
      ('color | day' COLLATE "binary", 'color' COLLATE "binary"),
      ('size | color', 'size'),
      ('x | color', 'x')
    ) v (attribute, feature)
  ) p ON p.attribute = t.attribute
  JOIN Smoothed s ON s.attribute = p.feature AND s.val = t.val AND s.class = t.class
),
-- Weights: the logarithms that a score adds up.
Weights AS (
  SELECT '(prior)' COLLATE "binary" AS attribute, '-' AS val, '-' AS given, class, probability, LN(probability) AS weight FROM "m_priors"
  UNION ALL
  SELECT attribute, val, given, class, probability, LN(probability) AS weight FROM Smoothed
  UNION ALL
  SELECT attribute, val, given, class, probability, CASE WHEN single > 0 THEN LN(probability / single) ELSE 0 END AS weight FROM Paired
)
SELECT attribute, val, given, class, probability, weight FROM Weights;

-- Info: what nbsql needs to open the model.
INSERT INTO "m_info" (seq, item, name, kind, detail)
SELECT * FROM (VALUES
  (0, 'format' COLLATE "binary", '1' COLLATE "binary", '-' COLLATE "binary", '{"method": "tan", "smoothing": "floor"}' COLLATE "binary"),
  (1, 'source', 'wide', NULL, NULL),
  (2, 'target', 'y', 'text', NULL),
  (3, 'layout', '77040aaa45d39cd5', NULL, NULL),
  (4, 'layout', '53d354623aec3f35', NULL, NULL),
  (5, 'feature', 'color', 'text', '{"kind": "text", "treatment": "category"}'),
  (6, 'feature', 'size', 'text', '{"kind": "text", "treatment": "category"}'),
  (7, 'feature', 'x', 'number', '{"kind": "number", "treatment": "bins"}'),
  (8, 'feature', 'day', 'date', '{"kind": "date", "treatment": "bins"}'),
  (9, 'pair', 'color | day', NULL, '{"feature": "color", "given": ["day"]}'),
  (10, 'pair', 'size | color', NULL, '{"feature": "size", "given": ["color"]}'),
  (11, 'pair', 'x | color', NULL, '{"feature": "x", "given": ["color"]}')
) v (seq, item, name, kind, detail);

-- Check: undo everything if the client carried on after an error.
UPDATE  "m_info" SET item = NULL
WHERE NOT EXISTS (SELECT 1 FROM "m_weights") OR (SELECT COUNT(*) FROM "m_priors") NOT BETWEEN 2 AND 500
  OR (item = 'format' AND name <> '1') OR (item = 'source' AND name <> 'wide') OR (item = 'target' AND name <> 'y');
COMMIT;
