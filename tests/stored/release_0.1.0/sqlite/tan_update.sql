-- Adds rows to a Naive Bayes model. A second run counts them twice.
-- Written by nbsql for sqlite.
--
-- Reads:      wide
-- Changes:    m_bins, m_attrclass, m_priors, m_weights, m_info
-- Privileges: SELECT on what it reads; CREATE TABLE, and SELECT, INSERT, UPDATE and DELETE on the model's tables
-- If it fails: the previous model stays whole
-- Run:        sqlite3 -bail DATABASE < SCRIPT

BEGIN IMMEDIATE;
DROP TABLE IF EXISTS "m_merged";

-- Tables: made on the first run.
CREATE TABLE IF NOT EXISTS "m_merged" (
  attribute TEXT, val TEXT, given TEXT, class TEXT, freq REAL,
  total REAL, squares REAL
);

-- Replace: readers see the old model until the commit.
INSERT INTO "m_merged" (attribute, val, given, class, freq)
WITH
-- RawData: the rows that have a class, with each value as exact text.
RawData AS NOT MATERIALIZED (
  SELECT
    RTRIM(t."color" COLLATE BINARY, ' ') AS f1_color,
    RTRIM(t."size" COLLATE BINARY, ' ') AS f2_size,
    CAST(CASE WHEN CAST(t."x" AS NUMERIC) = t."x" THEN CASE WHEN CAST(t."x" AS REAL) <= (-1e+308) THEN NULL WHEN CAST(t."x" AS REAL) <= 0.21500029999999998e0 THEN 1 WHEN CAST(t."x" AS REAL) <= 1.6200004e0 THEN 2 WHEN CAST(t."x" AS REAL) <= 1e+308 THEN 3 END END AS TEXT) AS f3_x,
    CAST(CASE WHEN CAST(ROUND((JULIANDAY(t."day") - 2440587.5) * 86400, 3) AS REAL) <= (-1e+308) THEN NULL WHEN CAST(ROUND((JULIANDAY(t."day") - 2440587.5) * 86400, 3) AS REAL) <= 1706443200.8639998e0 THEN 1 WHEN CAST(ROUND((JULIANDAY(t."day") - 2440587.5) * 86400, 3) AS REAL) <= 1707825600.8639998e0 THEN 2 WHEN CAST(ROUND((JULIANDAY(t."day") - 2440587.5) * 86400, 3) AS REAL) <= 1e+308 THEN 3 END AS TEXT) AS f4_day,
    RTRIM(t."y" COLLATE BINARY, ' ') AS nbsql_class
  FROM "wide" t
  WHERE RTRIM(t."y" COLLATE BINARY, ' ') IS NOT NULL
),
-- Priors: the rows of each class.
Priors AS (
  SELECT nbsql_class AS class, COUNT(*) AS freq FROM RawData GROUP BY nbsql_class
),
-- AttrClass: how often each value of each attribute occurs with each class.
AttrClass AS (
  SELECT '(prior)' AS attribute, '-' AS val, '-' AS given, class, freq FROM Priors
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
),
-- Merged: the stored counts plus these.
Merged AS (
  SELECT attribute, val, given, class, CASE WHEN SUM(freq) > 0 THEN SUM(freq)
    ELSE JSON_EXTRACT('0', 'nbsql: These rows hold more than the model has learned. Nothing was forgotten. #' || SUBSTR(COUNT(*), 1, 0)) END AS freq
  FROM (
    SELECT attribute, val, given, class, freq FROM "m_attrclass"
    UNION ALL
    SELECT attribute, val, given, class, 1 * freq FROM AttrClass
  ) u
  WHERE (SELECT CASE WHEN SUM(CASE WHEN (item = 'format' AND name = '1') OR (item = 'layout' AND name = '53d354623aec3f35') THEN 1 ELSE 0 END) = 2 THEN 1
      ELSE JSON_EXTRACT('0', 'nbsql: The model is gone or has changed since this SQL was written. Write it again. #' || SUBSTR(COUNT(*), 1, 0)) END
     FROM "m_info") = 1
  GROUP BY attribute, val, given, class
  HAVING ABS(SUM(freq)) > 1e-9
)
SELECT attribute, val, given, class, freq FROM Merged;

DELETE FROM "m_attrclass";
DELETE FROM "m_priors";
DELETE FROM "m_weights";

-- AttrClass: the counts, which are the model. One statement, so all come from the same rows.
INSERT INTO "m_attrclass" (attribute, val, given, class, freq)
SELECT attribute, val, given, class, freq FROM "m_merged";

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
INSERT INTO "m_weights" (attribute, val, given, class, probability, weight)
WITH
-- Grid: every known value with every class, including the pairs that never occurred.
Grid AS (
  SELECT v.attribute, v.val, v.given, k.class, v.pooled, CAST(COALESCE(c.freq, 0) AS REAL) AS seen
  FROM (
    SELECT attribute, val, given, CAST(SUM(freq) AS REAL) AS pooled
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
      ELSE MIN(0.001e0, 1 / class_rows, MIN(CASE WHEN seen > 0 THEN n / class_rows END) OVER (PARTITION BY attribute, val, given)) END AS probability
  FROM Totals
  WHERE attribute NOT IN ('color | day', 'size | color', 'x | color')
),
-- Paired: P(value | parents, class), shrunk toward P(value | class) as if by five rows.
Paired AS (
  SELECT t.attribute, t.val, t.given, t.class, s.probability AS single,
    (t.seen + 5 * s.probability) / (t.parent_rows + 5) AS probability
  FROM Totals t
  JOIN (
    SELECT 'color | day' AS attribute, 'color' AS feature
    UNION ALL SELECT * FROM (VALUES
    ('size | color', 'size'),
    ('x | color', 'x')
    )
  ) p ON p.attribute = t.attribute
  JOIN Smoothed s ON s.attribute = p.feature AND s.val = t.val AND s.class = t.class
),
-- Weights: the logarithms that a score adds up.
Weights AS (
  SELECT '(prior)' AS attribute, '-' AS val, '-' AS given, class, probability, LN(probability) AS weight FROM "m_priors"
  UNION ALL
  SELECT attribute, val, given, class, probability, LN(probability) AS weight FROM Smoothed
  UNION ALL
  SELECT attribute, val, given, class, probability, CASE WHEN single > 0 THEN LN(probability / single) ELSE 0 END AS weight FROM Paired
)
SELECT attribute, val, given, class, probability, weight FROM Weights;

-- Check: undo everything if the client carried on after an error.
UPDATE OR ROLLBACK "m_info" SET item = NULL
WHERE NOT EXISTS (SELECT 1 FROM "m_weights") OR (SELECT COUNT(*) FROM "m_priors") NOT BETWEEN 2 AND 500;
DROP TABLE IF EXISTS "m_merged";
COMMIT;
