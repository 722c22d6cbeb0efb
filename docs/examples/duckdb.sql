-- Fits a Naive Bayes model: counts the rows, then turns the counts into weights. Written by nbsql for duckdb.
-- Reads:       lenses
-- Creates:     nb_lenses_bins, nb_lenses_attrclass, nb_lenses_priors, nb_lenses_weights, nb_lenses_info
-- Privileges:  SELECT on what it reads; CREATE TABLE, and SELECT, INSERT, UPDATE and DELETE on the model's tables
-- If it fails: the previous model stays whole. Safe to run twice
-- Checks:      one that fails forces an error, whose reason is the text from nbsql: to #
-- Run:         duckdb -bail DATABASE < SCRIPT

BEGIN;

-- Tables: made on the first run.
CREATE TABLE IF NOT EXISTS "nb_lenses_bins" (attribute VARCHAR COLLATE "binary", val VARCHAR COLLATE "binary", low DOUBLE, high DOUBLE, centre DOUBLE);
CREATE TABLE IF NOT EXISTS "nb_lenses_attrclass" (attribute VARCHAR COLLATE "binary", val VARCHAR COLLATE "binary", given VARCHAR COLLATE "binary",
    class VARCHAR COLLATE "binary", freq DOUBLE, total DOUBLE, squares DOUBLE);
CREATE TABLE IF NOT EXISTS "nb_lenses_priors" (class VARCHAR COLLATE "binary", class_rank INTEGER, freq DOUBLE, probability DOUBLE);
CREATE TABLE IF NOT EXISTS "nb_lenses_weights" (attribute VARCHAR COLLATE "binary", val VARCHAR COLLATE "binary", given VARCHAR COLLATE "binary",
    class VARCHAR COLLATE "binary", probability DOUBLE, weight DOUBLE, mean DOUBLE, curve DOUBLE);
CREATE TABLE IF NOT EXISTS "nb_lenses_info" (seq INTEGER NOT NULL, item VARCHAR COLLATE "binary" NOT NULL, name VARCHAR COLLATE "binary",
    kind VARCHAR COLLATE "binary", detail VARCHAR, PRIMARY KEY (seq));

-- Replace: these take every row. Naming our columns makes them fail on any other table.
DELETE FROM "nb_lenses_info" WHERE CASE WHEN (item = 'format' AND name NOT IN ('1', '2'))
  OR (item = 'source' AND name <> 'lenses') OR (item = 'target' AND name <> 'lens')
  THEN CAST(ERROR('nbsql: That model is of another table, target or format. Add --replace to overwrite it. #') AS INTEGER) ELSE 1 END = 1;
DELETE FROM "nb_lenses_bins" WHERE COALESCE(centre, low, high) IS NOT NULL;
DELETE FROM "nb_lenses_attrclass" WHERE COALESCE(squares, total, freq) IS NOT NULL;
DELETE FROM "nb_lenses_priors" WHERE COALESCE(class_rank, freq, probability) IS NOT NULL;
DELETE FROM "nb_lenses_weights" WHERE COALESCE(curve, mean, weight) IS NOT NULL;

INSERT INTO "nb_lenses_attrclass" (attribute, val, class, freq)
WITH
-- RawData: the rows that have a class, with each value as exact text.
RawData AS NOT MATERIALIZED (
  SELECT
    RTRIM(CAST(t."age" AS VARCHAR) COLLATE "binary", ' ') AS f1_age,
    RTRIM(CAST(t."prescription" AS VARCHAR) COLLATE "binary", ' ') AS f2_prescription,
    RTRIM(CAST(t."astigmatic" AS VARCHAR) COLLATE "binary", ' ') AS f3_astigmatic,
    RTRIM(CAST(t."tears" AS VARCHAR) COLLATE "binary", ' ') AS f4_tears,
    RTRIM(CAST(t."lens" AS VARCHAR) COLLATE "binary", ' ') AS nbsql_class
  FROM "lenses" t WHERE RTRIM(CAST(t."lens" AS VARCHAR) COLLATE "binary", ' ') IS NOT NULL
)
-- AttrClass: the rows of each class, and how often each value of each attribute occurs with it. These are the model.
SELECT '(prior)' COLLATE "binary" AS attribute, '-' AS val, nbsql_class AS class, COUNT(*) AS freq FROM RawData GROUP BY nbsql_class
UNION ALL SELECT 'age', f1_age, nbsql_class, COUNT(*) FROM RawData WHERE f1_age IS NOT NULL GROUP BY f1_age, nbsql_class
UNION ALL SELECT 'prescription', f2_prescription, nbsql_class, COUNT(*) FROM RawData WHERE f2_prescription IS NOT NULL GROUP BY f2_prescription, nbsql_class
UNION ALL SELECT 'astigmatic', f3_astigmatic, nbsql_class, COUNT(*) FROM RawData WHERE f3_astigmatic IS NOT NULL GROUP BY f3_astigmatic, nbsql_class
UNION ALL SELECT 'tears', f4_tears, nbsql_class, COUNT(*) FROM RawData WHERE f4_tears IS NOT NULL GROUP BY f4_tears, nbsql_class;

INSERT INTO "nb_lenses_priors" (class, class_rank, freq, probability)
-- Priors: P(class), and the order that settles ties.
SELECT class, ROW_NUMBER() OVER (ORDER BY class) AS class_rank, freq,
  CAST(freq AS DOUBLE) / SUM(freq) OVER () AS probability
FROM "nb_lenses_attrclass" WHERE attribute = '(prior)';

-- Check: stop here, before anything is committed, if there was nothing to learn.
SELECT 1 FROM (SELECT COUNT(*) AS n FROM "nb_lenses_priors") k WHERE CASE WHEN n BETWEEN 2 AND 500 THEN 1
  ELSE CAST(ERROR('nbsql: The rows are empty, or do not hold from 2 to 500 classes. #') AS INTEGER) END = 0;

INSERT INTO "nb_lenses_weights" (attribute, val, class, probability, weight)
WITH
-- Grid: how often every known value was `seen` with every class, even never, and `pooled` over all classes.
Grid AS (
  SELECT v.attribute AS attribute, v.val AS val, k.class AS class,
    v.pooled, CAST(COALESCE(c.freq, 0) AS DOUBLE) AS seen
  FROM (SELECT attribute, val, CAST(SUM(freq) AS DOUBLE) AS pooled
    FROM "nb_lenses_attrclass" WHERE attribute <> '(prior)' GROUP BY attribute, val) v
  CROSS JOIN "nb_lenses_priors" k
  LEFT JOIN "nb_lenses_attrclass" c ON c.attribute = v.attribute AND c.val = v.val AND c.class = k.class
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
    ELSE LEAST(0.001e0, 1 / class_rows, MIN(CASE WHEN seen > 0 THEN n / class_rows END) OVER (PARTITION BY attribute, val)) END AS probability
  FROM Totals
)
-- Weights: the logarithms that a score adds up.
SELECT '(prior)' COLLATE "binary" AS attribute, '-' AS val, class, probability, LN(probability) AS weight FROM "nb_lenses_priors"
UNION ALL SELECT attribute, val, class, probability, LN(probability) FROM Smoothed;

-- Info: what nbsql needs to open the model. Other SQL checks its layout digests.
INSERT INTO "nb_lenses_info" (seq, item, name, kind, detail)
SELECT * FROM (VALUES (0, 'format' COLLATE "binary", '1' COLLATE "binary", '-' COLLATE "binary", '{"smoothing": "floor"}' COLLATE "binary"),
  (1, 'source', 'lenses', NULL, NULL),
  (2, 'target', 'lens', 'text', NULL),
  (3, 'layout', '51eeb60e0794c982', NULL, NULL),
  (4, 'layout', '29d45d58ec32075f', NULL, NULL),
  (5, 'feature', 'age', 'text', '{"kind": "text", "treatment": "category"}'),
  (6, 'feature', 'prescription', 'text', '{"kind": "text", "treatment": "category"}'),
  (7, 'feature', 'astigmatic', 'text', '{"kind": "text", "treatment": "category"}'),
  (8, 'feature', 'tears', 'text', '{"kind": "text", "treatment": "category"}')) v (seq, item, name, kind, detail);

-- Info: the time of the fit, in seconds since 1970 UTC.
INSERT INTO "nb_lenses_info" (seq, item, name)
SELECT 9, 'fitted_at', CAST(CAST(FLOOR(EPOCH(CURRENT_TIMESTAMP)) AS BIGINT) AS VARCHAR) FROM "nb_lenses_info" WHERE item = 'format';

-- Check: undo everything if the client carried on after an error.
UPDATE "nb_lenses_info" SET item = NULL WHERE NOT EXISTS (SELECT 1 FROM "nb_lenses_weights")
  OR (SELECT COUNT(*) FROM "nb_lenses_priors") NOT BETWEEN 2 AND 500
  OR (item = 'format' AND name NOT IN ('1', '2'))
  OR (item = 'source' AND name <> 'lenses') OR (item = 'target' AND name <> 'lens');
COMMIT;
