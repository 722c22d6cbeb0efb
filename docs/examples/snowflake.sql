-- Fits a Naive Bayes model: counts the rows, then turns the counts into weights. Written by nbsql for snowflake.
-- Reads:       lenses
-- Creates:     nb_lenses_bins, nb_lenses_attrclass, nb_lenses_priors, nb_lenses_weights, nb_lenses_info
-- Privileges:  SELECT on what it reads; CREATE TABLE, and SELECT, INSERT, UPDATE and DELETE on the model's tables
-- If it fails: the previous model stays whole. Safe to run twice
-- Checks:      one that fails forces an error, whose reason is the text from nbsql: to #
-- Run:         snow sql --enable-templating NONE --filename SCRIPT

ALTER SESSION SET TRANSACTION_ABORT_ON_ERROR = TRUE;

-- Tables: made on the first run.
CREATE TABLE IF NOT EXISTS "NB_LENSES_BINS" (attribute VARCHAR, val VARCHAR, low DOUBLE, high DOUBLE, centre DOUBLE) DEFAULT_DDL_COLLATION = '';
CREATE TABLE IF NOT EXISTS "NB_LENSES_ATTRCLASS" (attribute VARCHAR, val VARCHAR, given VARCHAR, class VARCHAR, freq DOUBLE, total DOUBLE,
    squares DOUBLE) DEFAULT_DDL_COLLATION = '';
CREATE TABLE IF NOT EXISTS "NB_LENSES_PRIORS" (class VARCHAR, class_rank INTEGER, freq DOUBLE, probability DOUBLE) DEFAULT_DDL_COLLATION = '';
CREATE TABLE IF NOT EXISTS "NB_LENSES_WEIGHTS" (attribute VARCHAR, val VARCHAR, given VARCHAR, class VARCHAR, probability DOUBLE, weight DOUBLE, mean DOUBLE,
    curve DOUBLE) DEFAULT_DDL_COLLATION = '';
CREATE TABLE IF NOT EXISTS "NB_LENSES_INFO" (seq INTEGER, item VARCHAR, name VARCHAR, kind VARCHAR, detail VARCHAR) DEFAULT_DDL_COLLATION = '';
BEGIN TRANSACTION;

-- Replace: one writer at a time. Readers see the old model until the commit.
UPDATE "NB_LENSES_INFO" SET seq = seq WHERE seq = 0;

-- Replace: these take every row. Naming our columns makes them fail on any other table.
DELETE FROM "NB_LENSES_INFO" WHERE CASE WHEN (item = 'format' AND name NOT IN ('1', '2'))
  OR (item = 'source' AND name <> 'lenses') OR (item = 'target' AND name <> 'lens')
  THEN CAST('nbsql: That model is of another table, target or format. Add --replace to overwrite it. #' || CAST(seq AS VARCHAR) AS INTEGER) ELSE 1 END = 1;
DELETE FROM "NB_LENSES_BINS" WHERE COALESCE(centre, low, high) IS NOT NULL;
DELETE FROM "NB_LENSES_ATTRCLASS" WHERE COALESCE(squares, total, freq) IS NOT NULL;
DELETE FROM "NB_LENSES_PRIORS" WHERE COALESCE(class_rank, freq, probability) IS NOT NULL;
DELETE FROM "NB_LENSES_WEIGHTS" WHERE COALESCE(curve, mean, weight) IS NOT NULL;

INSERT INTO "NB_LENSES_ATTRCLASS" (attribute, val, class, freq)
WITH
-- RawData: the rows that have a class.
RawData AS (
  SELECT
    t."AGE",
    t."PRESCRIPTION",
    t."ASTIGMATIC",
    t."TEARS",
    RTRIM(COLLATE(CAST(t."LENS" AS VARCHAR), '')) AS nbsql_class
  FROM "LENSES" t WHERE RTRIM(COLLATE(CAST(t."LENS" AS VARCHAR), '')) IS NOT NULL
),
-- Cells: the rows made vertical, with a row for each attribute.
Cells AS (
  SELECT nbsql_class, a.attribute,
    CASE a.attribute
      WHEN '(prior)' THEN '-'
      WHEN 'age' THEN RTRIM(COLLATE(CAST(t."AGE" AS VARCHAR), ''))
      WHEN 'prescription' THEN RTRIM(COLLATE(CAST(t."PRESCRIPTION" AS VARCHAR), ''))
      WHEN 'astigmatic' THEN RTRIM(COLLATE(CAST(t."ASTIGMATIC" AS VARCHAR), ''))
      WHEN 'tears' THEN RTRIM(COLLATE(CAST(t."TEARS" AS VARCHAR), ''))
    END AS val
  FROM RawData t
  CROSS JOIN (SELECT * FROM (VALUES ('(prior)'), ('age'), ('prescription'), ('astigmatic'), ('tears')) v (attribute)) a
)
-- AttrClass: how often each value of each attribute occurs with each class, in the vertical rows.
SELECT attribute, val, nbsql_class AS class, COUNT(*) AS freq
FROM Cells WHERE val IS NOT NULL
GROUP BY attribute, val, nbsql_class;

INSERT INTO "NB_LENSES_PRIORS" (class, class_rank, freq, probability)
-- Priors: P(class), and the order that settles ties.
SELECT class, ROW_NUMBER() OVER (ORDER BY class) AS class_rank, freq,
  CAST(freq AS DOUBLE) / SUM(freq) OVER () AS probability
FROM "NB_LENSES_ATTRCLASS" WHERE attribute = '(prior)';

-- Check: stop here, before anything is committed, if there was nothing to learn.
SELECT 1 FROM (SELECT COUNT(*) AS n FROM "NB_LENSES_PRIORS") k WHERE CASE WHEN n BETWEEN 2 AND 500 THEN 1
  ELSE CAST('nbsql: The rows are empty, or do not hold from 2 to 500 classes. #' || CAST(n AS VARCHAR) AS INTEGER) END = 0;

INSERT INTO "NB_LENSES_WEIGHTS" (attribute, val, class, probability, weight)
WITH
-- Grid: how often every known value was `seen` with every class, even never, and `pooled` over all classes.
Grid AS (
  SELECT v.attribute AS attribute, v.val AS val, k.class AS class,
    v.pooled, CAST(COALESCE(c.freq, 0) AS DOUBLE) AS seen
  FROM (SELECT attribute, val, CAST(SUM(freq) AS DOUBLE) AS pooled
    FROM "NB_LENSES_ATTRCLASS" WHERE attribute <> '(prior)' GROUP BY attribute, val) v
  CROSS JOIN "NB_LENSES_PRIORS" k
  LEFT JOIN "NB_LENSES_ATTRCLASS" c ON c.attribute = v.attribute AND c.val = v.val AND c.class = k.class
),
-- Totals: the fraction n / class_rows. A class with no values of an attribute borrows everyone's.
Totals AS (
  SELECT attribute, val, class, seen, CASE WHEN SUM(seen) OVER (PARTITION BY attribute, class) > 0 THEN seen ELSE pooled END AS n,
    COALESCE(NULLIF(SUM(seen) OVER (PARTITION BY attribute, class), 0), SUM(pooled) OVER (PARTITION BY attribute, class)) AS class_rows
  FROM Grid
),
-- Smoothed: P(value | class). Zero becomes the floor, kept under what one sighting would earn.
Smoothed AS (
  SELECT attribute, val, class, CASE WHEN n > 0 THEN n / class_rows
    ELSE LEAST('0.001'::DOUBLE, 1 / class_rows, MIN(CASE WHEN seen > 0 THEN n / class_rows END) OVER (PARTITION BY attribute, val)) END AS probability
  FROM Totals
)
-- Weights: the logarithms that a score adds up.
SELECT '(prior)' AS attribute, '-' AS val, class, probability, LN(probability) AS weight FROM "NB_LENSES_PRIORS"
UNION ALL SELECT attribute, val, class, probability, LN(probability) FROM Smoothed;

-- Info: what nbsql needs to open the model. Other SQL checks its layout digests.
INSERT INTO "NB_LENSES_INFO" (seq, item, name, kind, detail)
SELECT * FROM (VALUES (0, 'format', '1', '-', '{"smoothing": "floor"}'),
  (1, 'source', 'lenses', NULL, NULL),
  (2, 'target', 'lens', 'text', NULL),
  (3, 'layout', '51eeb60e0794c982', NULL, NULL),
  (4, 'layout', '29d45d58ec32075f', NULL, NULL),
  (5, 'feature', 'age', 'text', '{"kind": "text", "treatment": "category"}'),
  (6, 'feature', 'prescription', 'text', '{"kind": "text", "treatment": "category"}'),
  (7, 'feature', 'astigmatic', 'text', '{"kind": "text", "treatment": "category"}'),
  (8, 'feature', 'tears', 'text', '{"kind": "text", "treatment": "category"}')) v (seq, item, name, kind, detail);

-- Info: the time of the fit, in seconds since 1970 UTC.
INSERT INTO "NB_LENSES_INFO" (seq, item, name)
SELECT 9, 'fitted_at', CAST(CAST(FLOOR(CAST(DATE_PART(EPOCH_MICROSECOND, CURRENT_TIMESTAMP()) AS DOUBLE) / 1000000) AS BIGINT) AS VARCHAR) FROM "NB_LENSES_INFO"
  WHERE item = 'format';
COMMIT;
