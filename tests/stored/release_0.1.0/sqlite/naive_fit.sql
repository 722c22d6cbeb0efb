-- Fits a Naive Bayes model: counts the rows, then turns the counts into weights.
-- Written by nbsql for sqlite.
--
-- Reads:      wide
-- Creates:    m_bins, m_attrclass, m_priors, m_weights, m_info
-- Privileges: SELECT on what it reads; CREATE TABLE, and SELECT, INSERT, UPDATE and DELETE on the model's tables
-- If it fails: the previous model stays whole. Safe to run twice
-- Run:        sqlite3 -bail DATABASE < SCRIPT

BEGIN IMMEDIATE;

-- Tables: made on the first run.
CREATE TABLE IF NOT EXISTS "m_bins" (
  attribute TEXT, val TEXT, low REAL, high REAL, centre REAL
);
CREATE TABLE IF NOT EXISTS "m_attrclass" (
  attribute TEXT, val TEXT, given TEXT, class TEXT, freq REAL,
  total REAL, squares REAL
);
CREATE TABLE IF NOT EXISTS "m_priors" (
  class TEXT, class_rank INTEGER, freq REAL, probability REAL
);
CREATE TABLE IF NOT EXISTS "m_weights" (
  attribute TEXT, val TEXT, given TEXT, class TEXT, probability REAL,
  weight REAL, mean REAL, curve REAL
);
CREATE TABLE IF NOT EXISTS "m_info" (
  seq INTEGER NOT NULL, item TEXT NOT NULL, name TEXT, kind TEXT, detail TEXT,
  PRIMARY KEY (seq)
);

-- Replace: readers see the old model until the commit.
DELETE FROM "m_info" WHERE CASE WHEN (item = 'format' AND name <> '1') OR (item = 'source' AND name <> 'wide') OR (item = 'target' AND name <> 'y')
  THEN JSON_EXTRACT('0', 'nbsql: That model is of another table, target or format. Add --replace to overwrite it. #' || SUBSTR(seq, 1, 0)) ELSE 1 END = 1;
DELETE FROM "m_bins";
DELETE FROM "m_attrclass";
DELETE FROM "m_priors";
DELETE FROM "m_weights";

-- Bins: where each numeric attribute is cut.
INSERT INTO "m_bins" (attribute, val, low, high, centre)
WITH
-- RawData: the rows that have a class.
RawData AS NOT MATERIALIZED (
  SELECT
    t."x",
    t."day",
    RTRIM(t."y" COLLATE BINARY, ' ') AS nbsql_class
  FROM "wide" t
  WHERE RTRIM(t."y" COLLATE BINARY, ' ') IS NOT NULL
),
-- Numbers: the rows made vertical, with a row for each attribute.
Numbers AS (
  SELECT
    nbsql_class, a.attribute,
    CAST(NULL AS TEXT) AS val,
    CASE a.attribute
      WHEN 'x' THEN CASE WHEN ABS(CASE WHEN CAST(t."x" AS NUMERIC) = t."x" THEN CAST(t."x" AS REAL) END) < 1e+308 THEN CASE WHEN CAST(t."x" AS NUMERIC) = t."x" THEN CAST(t."x" AS REAL) END END
      WHEN 'day' THEN CAST(ROUND((JULIANDAY(t."day") - 2440587.5) * 86400, 3) AS REAL)
    END AS x
  FROM RawData t
  CROSS JOIN (
    SELECT 'x' AS attribute
    UNION ALL SELECT * FROM (VALUES
    ('day')
    )
  ) a
),
-- Spread: how often each number occurs.
Spread AS (
  SELECT attribute, x, CAST(COUNT(*) AS REAL) AS n
  FROM Numbers WHERE x IS NOT NULL
  GROUP BY attribute, x
),
-- Marked: with few distinct values each gets a bin to itself, and so does a very common one.
Marked AS (
  SELECT attribute, x, n,
    CASE WHEN COUNT(*) OVER (PARTITION BY attribute) <= 3 OR n * 3 >= SUM(n) OVER (PARTITION BY attribute) THEN 1 ELSE 0 END AS alone
  FROM Spread
),
-- Placed: the other values share the other bins evenly.
Placed AS (
  SELECT attribute, x,
    CASE WHEN alone = 1 THEN -ROW_NUMBER() OVER (PARTITION BY attribute ORDER BY x)
      ELSE FLOOR((SUM(n * (1 - alone)) OVER (PARTITION BY attribute ORDER BY x) - n / 2)
        * (3 - SUM(alone) OVER (PARTITION BY attribute)) / SUM(n * (1 - alone)) OVER (PARTITION BY attribute))
    END AS bucket
  FROM Marked
),
-- Edges: the top of each bin, just past halfway to the next value so that rounding cannot move a value across.
Edges AS (
  SELECT attribute, COALESCE(x * 0.49999e0 + next_x * 0.50001e0, 1e+308) AS high, CAST(NULL AS REAL) AS centre
  FROM (SELECT p.*, LEAD(x) OVER (PARTITION BY attribute ORDER BY x) AS next_x, LEAD(bucket) OVER (PARTITION BY attribute ORDER BY x) AS next_bucket FROM Placed p) p
  WHERE next_x IS NULL OR next_bucket <> bucket
),
Bins AS (
  SELECT attribute,
    CASE WHEN centre IS NULL THEN CAST(ROW_NUMBER() OVER (PARTITION BY attribute ORDER BY high) AS TEXT) ELSE '-' END AS val,
    COALESCE(LAG(high) OVER (PARTITION BY attribute ORDER BY high), (-1e+308)) AS low, high, centre
  FROM Edges
)
SELECT attribute, val, low, high, centre FROM Bins;

-- AttrClass: the counts, which are the model. One statement, so all come from the same rows.
INSERT INTO "m_attrclass" (attribute, val, class, freq)
WITH
-- RawData: the rows that have a class, with each value as exact text.
RawData AS NOT MATERIALIZED (
  SELECT
    RTRIM(t."color" COLLATE BINARY, ' ') AS f1_color,
    RTRIM(t."size" COLLATE BINARY, ' ') AS f2_size,
    t."x",
    t."day",
    RTRIM(t."y" COLLATE BINARY, ' ') AS nbsql_class
  FROM "wide" t
  WHERE RTRIM(t."y" COLLATE BINARY, ' ') IS NOT NULL
),
-- Cells: the rows made vertical, with a row for each attribute.
CellsUnbinned AS (
  SELECT
    nbsql_class, a.attribute,
    CAST(NULL AS TEXT) AS val,
    CASE a.attribute
      WHEN 'x' THEN CASE WHEN ABS(CASE WHEN CAST(t."x" AS NUMERIC) = t."x" THEN CAST(t."x" AS REAL) END) < 1e+308 THEN CASE WHEN CAST(t."x" AS NUMERIC) = t."x" THEN CAST(t."x" AS REAL) END END
      WHEN 'day' THEN CAST(ROUND((JULIANDAY(t."day") - 2440587.5) * 86400, 3) AS REAL)
    END AS x
  FROM RawData t
  CROSS JOIN (
    SELECT 'x' AS attribute
    UNION ALL SELECT * FROM (VALUES
    ('day')
    )
  ) a
),
Cells AS (
  SELECT nbsql_class, c.attribute, COALESCE(b.val, c.val) AS val, c.x - b.centre AS x
  FROM CellsUnbinned c
  LEFT JOIN "m_bins" b ON b.attribute = c.attribute AND c.x > b.low AND c.x <= b.high
),
-- Priors: the rows of each class.
Priors AS (
  SELECT nbsql_class AS class, COUNT(*) AS freq FROM RawData GROUP BY nbsql_class
),
-- AttrClass: how often each value of each attribute occurs with each class.
AttrClass AS (
  SELECT '(prior)' AS attribute, '-' AS val, class, freq FROM Priors
  UNION ALL
  SELECT 'color', f1_color, nbsql_class, COUNT(*) FROM RawData
  WHERE f1_color IS NOT NULL GROUP BY f1_color, nbsql_class
  UNION ALL
  SELECT 'size', f2_size, nbsql_class, COUNT(*) FROM RawData
  WHERE f2_size IS NOT NULL GROUP BY f2_size, nbsql_class
  UNION ALL
  SELECT attribute, val, nbsql_class AS class, COUNT(*) AS freq
  FROM Cells WHERE val IS NOT NULL
  GROUP BY attribute, val, nbsql_class
)
SELECT attribute, val, class, freq FROM AttrClass;

-- Priors: P(class), and the order that settles ties.
INSERT INTO "m_priors" (class, class_rank, freq, probability)
WITH
Classes AS (
  SELECT class, freq,
    ROW_NUMBER() OVER (ORDER BY class) AS class_rank,
    CAST(freq AS REAL) / SUM(freq) OVER () AS probability
  FROM "m_attrclass" WHERE attribute = '(prior)'
)
SELECT class, class_rank, freq, probability FROM Classes;

-- Check: stop here, before anything is committed, if there was nothing to learn.
SELECT 1 FROM (SELECT COUNT(*) AS n FROM "m_priors") k
WHERE CASE WHEN n BETWEEN 2 AND 500 THEN 1
  ELSE JSON_EXTRACT('0', 'nbsql: The rows are empty, or do not hold from 2 to 500 classes. #' || SUBSTR(n, 1, 0)) END = 0;

-- Weights: from counts to the logarithms that scoring looks up.
INSERT INTO "m_weights" (attribute, val, class, probability, weight)
WITH
-- Grid: every known value with every class, including the pairs that never occurred.
Grid AS (
  SELECT v.attribute, v.val, k.class, v.pooled, CAST(COALESCE(c.freq, 0) AS REAL) AS seen
  FROM (
    SELECT attribute, val, CAST(SUM(freq) AS REAL) AS pooled
    FROM "m_attrclass" WHERE attribute <> '(prior)' GROUP BY attribute, val
  ) v
  CROSS JOIN "m_priors" k
  LEFT JOIN "m_attrclass" c ON c.attribute = v.attribute AND c.val = v.val AND c.class = k.class
),
-- Totals: the fraction's two sides. A class with no values of an attribute borrows everyone's.
Totals AS (
  SELECT attribute, val, class, seen,
    CASE WHEN SUM(seen) OVER (PARTITION BY attribute, class) > 0 THEN seen ELSE pooled END AS n,
    COALESCE(NULLIF(SUM(seen) OVER (PARTITION BY attribute, class), 0), SUM(pooled) OVER (PARTITION BY attribute, class)) AS class_rows
  FROM Grid
),
-- Smoothed: P(value | class). Zero becomes the floor, kept under what one sighting would earn.
Smoothed AS (
  SELECT attribute, val, class,
    CASE WHEN n > 0 THEN n / class_rows
      ELSE MIN(0.001e0, 1 / class_rows, MIN(CASE WHEN seen > 0 THEN n / class_rows END) OVER (PARTITION BY attribute, val)) END AS probability
  FROM Totals
),
-- Weights: the logarithms that a score adds up.
Weights AS (
  SELECT '(prior)' AS attribute, '-' AS val, class, probability, LN(probability) AS weight FROM "m_priors"
  UNION ALL
  SELECT attribute, val, class, probability, LN(probability) AS weight FROM Smoothed
)
SELECT attribute, val, class, probability, weight FROM Weights;

-- Info: what nbsql needs to open the model.
INSERT INTO "m_info" (seq, item, name, kind, detail)
SELECT 0 AS seq, 'format' AS item, '1' AS name, '-' AS kind, '{"smoothing": "floor"}' AS detail
UNION ALL SELECT * FROM (VALUES
(1, 'source', 'wide', NULL, NULL),
(2, 'target', 'y', 'text', NULL),
(3, 'layout', 'eb90ae5f62e375bb', NULL, NULL),
(4, 'layout', '1aebc4e3b7e46b4e', NULL, NULL),
(5, 'feature', 'color', 'text', '{"kind": "text", "treatment": "category"}'),
(6, 'feature', 'size', 'text', '{"kind": "text", "treatment": "category"}'),
(7, 'feature', 'x', 'number', '{"kind": "number", "treatment": "bins"}'),
(8, 'feature', 'day', 'date', '{"kind": "date", "treatment": "bins"}')
);

-- Check: undo everything if the client carried on after an error.
UPDATE OR ROLLBACK "m_info" SET item = NULL
WHERE NOT EXISTS (SELECT 1 FROM "m_weights") OR (SELECT COUNT(*) FROM "m_priors") NOT BETWEEN 2 AND 500
  OR (item = 'format' AND name <> '1') OR (item = 'source' AND name <> 'wide') OR (item = 'target' AND name <> 'y');
COMMIT;
