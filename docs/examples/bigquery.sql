-- Fits a Naive Bayes model: counts the rows, then turns the counts into weights. Written by nbsql for bigquery.
-- Reads:       lenses
-- Creates:     nb_lenses_bins, nb_lenses_attrclass, nb_lenses_priors, nb_lenses_weights, nb_lenses_info
-- Privileges:  SELECT on what it reads; CREATE TABLE, and SELECT, INSERT, UPDATE and DELETE on the model's tables
-- If it fails: the previous model stays whole. Safe to run twice
-- Checks:      one that fails forces an error, whose reason is the text from nbsql: to #
-- Run:         bq --dataset_id=DATASET query --use_legacy_sql=false < SCRIPT

-- Tables: made on the first run.
CREATE TABLE IF NOT EXISTS `nb_lenses_bins` (attribute STRING, val STRING, low FLOAT64, high FLOAT64, centre FLOAT64) DEFAULT COLLATE '';
CREATE TABLE IF NOT EXISTS `nb_lenses_attrclass` (attribute STRING, val STRING, given STRING, class STRING, freq FLOAT64, total FLOAT64,
    squares FLOAT64) DEFAULT COLLATE '';
CREATE TABLE IF NOT EXISTS `nb_lenses_priors` (class STRING, class_rank INTEGER, freq FLOAT64, probability FLOAT64) DEFAULT COLLATE '';
CREATE TABLE IF NOT EXISTS `nb_lenses_weights` (attribute STRING, val STRING, given STRING, class STRING, probability FLOAT64, weight FLOAT64, mean FLOAT64,
    curve FLOAT64) DEFAULT COLLATE '';
CREATE TABLE IF NOT EXISTS `nb_lenses_info` (seq INTEGER, item STRING, name STRING, kind STRING, detail STRING) DEFAULT COLLATE '';
BEGIN TRANSACTION;

-- Replace: these take every row. Naming our columns makes them fail on any other table.
DELETE FROM `nb_lenses_info` WHERE CASE WHEN (item = 'format' AND name NOT IN ('1', '2'))
  OR (item = 'source' AND name <> 'lenses') OR (item = 'target' AND name <> 'lens')
  THEN ERROR('nbsql: That model is of another table, target or format. Add --replace to overwrite it. #') ELSE 1 END = 1;
DELETE FROM `nb_lenses_bins` WHERE COALESCE(centre, low, high) IS NOT NULL;
DELETE FROM `nb_lenses_attrclass` WHERE COALESCE(squares, total, freq) IS NOT NULL;
DELETE FROM `nb_lenses_priors` WHERE COALESCE(class_rank, freq, probability) IS NOT NULL;
DELETE FROM `nb_lenses_weights` WHERE COALESCE(curve, mean, weight) IS NOT NULL;

INSERT INTO `nb_lenses_attrclass` (attribute, val, class, freq)
WITH
-- RawData: the rows that have a class.
RawData AS (
  SELECT
    t.`age`,
    t.`prescription`,
    t.`astigmatic`,
    t.`tears`,
    RTRIM(COLLATE(CAST(t.`lens` AS STRING), ''), ' ') AS nbsql_class
  FROM `lenses` t WHERE RTRIM(COLLATE(CAST(t.`lens` AS STRING), ''), ' ') IS NOT NULL
),
-- Cells: the rows made vertical, with a row for each attribute.
Cells AS (
  SELECT nbsql_class, a.attribute,
    CASE a.attribute
      WHEN '(prior)' THEN '-'
      WHEN 'age' THEN RTRIM(COLLATE(CAST(t.`age` AS STRING), ''), ' ')
      WHEN 'prescription' THEN RTRIM(COLLATE(CAST(t.`prescription` AS STRING), ''), ' ')
      WHEN 'astigmatic' THEN RTRIM(COLLATE(CAST(t.`astigmatic` AS STRING), ''), ' ')
      WHEN 'tears' THEN RTRIM(COLLATE(CAST(t.`tears` AS STRING), ''), ' ')
    END AS val
  FROM RawData t
  CROSS JOIN (SELECT attribute FROM UNNEST(ARRAY<STRING>['(prior)', 'age', 'prescription', 'astigmatic', 'tears']) AS attribute) a
)
-- AttrClass: how often each value of each attribute occurs with each class, in the vertical rows.
SELECT attribute, val, nbsql_class AS class, COUNT(*) AS freq
FROM Cells WHERE val IS NOT NULL
GROUP BY attribute, val, nbsql_class;

INSERT INTO `nb_lenses_priors` (class, class_rank, freq, probability)
-- Priors: P(class), and the order that settles ties.
SELECT class, ROW_NUMBER() OVER (ORDER BY class) AS class_rank, freq,
  CAST(freq AS FLOAT64) / SUM(freq) OVER () AS probability
FROM `nb_lenses_attrclass` WHERE attribute = '(prior)';

-- Check: stop here, before anything is committed, if there was nothing to learn.
SELECT 1 FROM (SELECT COUNT(*) AS n FROM `nb_lenses_priors`) k WHERE CASE WHEN n BETWEEN 2 AND 500 THEN 1
  ELSE ERROR('nbsql: The rows are empty, or do not hold from 2 to 500 classes. #') END = 0;

INSERT INTO `nb_lenses_weights` (attribute, val, class, probability, weight)
WITH
-- Grid: how often every known value was `seen` with every class, even never, and `pooled` over all classes.
Grid AS (
  SELECT v.attribute AS attribute, v.val AS val, k.class AS class,
    v.pooled, CAST(COALESCE(c.freq, 0) AS FLOAT64) AS seen
  FROM (SELECT attribute, val, CAST(SUM(freq) AS FLOAT64) AS pooled
    FROM `nb_lenses_attrclass` WHERE attribute <> '(prior)' GROUP BY attribute, val) v
  CROSS JOIN `nb_lenses_priors` k
  LEFT JOIN `nb_lenses_attrclass` c ON c.attribute = v.attribute AND c.val = v.val AND c.class = k.class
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
SELECT '(prior)' AS attribute, '-' AS val, class, probability, LN(probability) AS weight FROM `nb_lenses_priors`
UNION ALL SELECT attribute, val, class, probability, LN(probability) FROM Smoothed;

-- Info: what nbsql needs to open the model. Other SQL checks its layout digests.
INSERT INTO `nb_lenses_info` (seq, item, name, kind, detail)
SELECT * FROM UNNEST(ARRAY<STRUCT<seq INT64, item STRING, name STRING, kind STRING, detail STRING>>[
  (0, 'format', '1', '-', '{"smoothing": "floor"}'),
  (1, 'source', 'lenses', NULL, NULL),
  (2, 'target', 'lens', 'text', NULL),
  (3, 'layout', '51eeb60e0794c982', NULL, NULL),
  (4, 'layout', '29d45d58ec32075f', NULL, NULL),
  (5, 'feature', 'age', 'text', '{"kind": "text", "treatment": "category"}'),
  (6, 'feature', 'prescription', 'text', '{"kind": "text", "treatment": "category"}'),
  (7, 'feature', 'astigmatic', 'text', '{"kind": "text", "treatment": "category"}'),
  (8, 'feature', 'tears', 'text', '{"kind": "text", "treatment": "category"}')
]);

-- Info: the time of the fit, in seconds since 1970 UTC.
INSERT INTO `nb_lenses_info` (seq, item, name)
SELECT 9, 'fitted_at', CAST(CAST(FLOOR(DATETIME_DIFF(SAFE_CAST(TRIM(TO_JSON_STRING(CURRENT_TIMESTAMP()), '"Z') AS DATETIME), DATETIME '1970-01-01',
          MICROSECOND) / 1e6) AS INT64) AS STRING) FROM `nb_lenses_info` WHERE item = 'format';
COMMIT;
