-- Fits a Naive Bayes model: counts the rows, then turns the counts into weights. Written by nbsql for clickhouse.
-- Reads:       lenses
-- Creates:     nb_lenses_bins, nb_lenses_attrclass, nb_lenses_priors, nb_lenses_weights, nb_lenses_info
-- Privileges:  SELECT on what it reads; CREATE TABLE, and the right to drop and rename the model's tables
-- If it fails: the previous model stays whole. Safe to run twice
-- Checks:      one that fails forces an error, whose reason is the text from nbsql: to #
-- Run:         clickhouse-client --queries-file SCRIPT

-- Room for a large model.
SET max_query_size = 1000000000, max_ast_elements = 10000000, max_expanded_ast_elements = 10000000;

-- Tables: made on the first run.
CREATE TABLE IF NOT EXISTS "nb_lenses_bins" (attribute Nullable(String), val Nullable(String), low Nullable(Float64), high Nullable(Float64),
    centre Nullable(Float64)) ORDER BY tuple();
CREATE TABLE IF NOT EXISTS "nb_lenses_attrclass" (attribute Nullable(String), val Nullable(String), given Nullable(String), class Nullable(String),
    freq Nullable(Float64), total Nullable(Float64), squares Nullable(Float64)) ORDER BY tuple();
CREATE TABLE IF NOT EXISTS "nb_lenses_priors" (class Nullable(String), class_rank INTEGER, freq Nullable(Float64),
    probability Nullable(Float64)) ORDER BY tuple();
CREATE TABLE IF NOT EXISTS "nb_lenses_weights" (attribute Nullable(String), val Nullable(String), given Nullable(String), class Nullable(String),
    probability Nullable(Float64), weight Nullable(Float64), mean Nullable(Float64), curve Nullable(Float64)) ORDER BY tuple();
CREATE TABLE IF NOT EXISTS "nb_lenses_info" (seq INTEGER, item Nullable(String), name Nullable(String), kind Nullable(String),
    detail Nullable(String)) ORDER BY tuple();

-- Tables: stop here if a table of these names is not a model's.
SELECT attribute, val, low, high, centre FROM "nb_lenses_bins" WHERE 1 = 0;
SELECT attribute, val, given, class, freq, total, squares FROM "nb_lenses_attrclass" WHERE 1 = 0;
SELECT class, class_rank, freq, probability FROM "nb_lenses_priors" WHERE 1 = 0;
SELECT attribute, val, given, class, probability, weight, mean, curve FROM "nb_lenses_weights" WHERE 1 = 0;
SELECT seq, item, name, kind, detail FROM "nb_lenses_info" WHERE 1 = 0;
DROP TABLE IF EXISTS "nb_lenses_bins_nbsql_new", "nb_lenses_attrclass_nbsql_new", "nb_lenses_priors_nbsql_new", "nb_lenses_weights_nbsql_new",
  "nb_lenses_info_nbsql_new";

-- Tables: new ones, to work in.
CREATE TABLE "nb_lenses_bins_nbsql_new" (attribute Nullable(String), val Nullable(String), low Nullable(Float64), high Nullable(Float64),
    centre Nullable(Float64)) ORDER BY tuple();
CREATE TABLE "nb_lenses_attrclass_nbsql_new" (attribute Nullable(String), val Nullable(String), given Nullable(String), class Nullable(String),
    freq Nullable(Float64), total Nullable(Float64), squares Nullable(Float64)) ORDER BY tuple();
CREATE TABLE "nb_lenses_priors_nbsql_new" (class Nullable(String), class_rank INTEGER, freq Nullable(Float64), probability Nullable(Float64)) ORDER BY tuple();
CREATE TABLE "nb_lenses_weights_nbsql_new" (attribute Nullable(String), val Nullable(String), given Nullable(String), class Nullable(String),
    probability Nullable(Float64), weight Nullable(Float64), mean Nullable(Float64), curve Nullable(Float64)) ORDER BY tuple();
CREATE TABLE "nb_lenses_info_nbsql_new" (seq INTEGER, item Nullable(String), name Nullable(String), kind Nullable(String),
    detail Nullable(String)) ORDER BY tuple();

-- Replace: only a model of the same table and target.
SELECT 1 FROM "nb_lenses_info" WHERE NOT (CASE WHEN (item = 'format' AND name NOT IN ('1', '2'))
  OR (item = 'source' AND name <> 'lenses') OR (item = 'target' AND name <> 'lens')
  THEN throwIf(NOT ignore(materialize(seq)), 'nbsql: That model is of another table, target or format. Add --replace to overwrite it. #') ELSE 1 END = 1);

INSERT INTO "nb_lenses_attrclass_nbsql_new" (attribute, val, class, freq) SETTINGS insert_null_as_default = 0, insert_deduplicate = 0
WITH
-- RawData: the rows that have a class.
RawData AS (
  SELECT
    t."age",
    t."prescription",
    t."astigmatic",
    t."tears",
    RTRIM(CAST(t."lens" AS Nullable(String))) AS nbsql_class
  FROM "lenses" t WHERE RTRIM(CAST(t."lens" AS Nullable(String))) IS NOT NULL
),
-- Cells: the rows made vertical, with a row for each attribute.
Cells AS (
  SELECT nbsql_class, a.attribute,
    CASE a.attribute
      WHEN '(prior)' THEN '-'
      WHEN 'age' THEN RTRIM(CAST(t."age" AS Nullable(String)))
      WHEN 'prescription' THEN RTRIM(CAST(t."prescription" AS Nullable(String)))
      WHEN 'astigmatic' THEN RTRIM(CAST(t."astigmatic" AS Nullable(String)))
      WHEN 'tears' THEN RTRIM(CAST(t."tears" AS Nullable(String)))
    END AS val
  FROM RawData t
  CROSS JOIN (SELECT * FROM VALUES('attribute Nullable(String)',
      ('(prior)'), ('age'), ('prescription'), ('astigmatic'), ('tears'))) a
)
-- AttrClass: how often each value of each attribute occurs with each class, in the vertical rows.
SELECT attribute, val, nbsql_class AS class, COUNT(*) AS freq
FROM Cells WHERE val IS NOT NULL
GROUP BY attribute, val, nbsql_class;

INSERT INTO "nb_lenses_priors_nbsql_new" (class, class_rank, freq, probability) SETTINGS insert_null_as_default = 0, insert_deduplicate = 0
-- Priors: P(class), and the order that settles ties.
SELECT class, ROW_NUMBER() OVER (ORDER BY class) AS class_rank, freq,
  CAST(freq AS Nullable(Float64)) / SUM(freq) OVER () AS probability
FROM "nb_lenses_attrclass_nbsql_new" WHERE attribute = '(prior)';

-- Check: stop here, before anything is committed, if there was nothing to learn.
SELECT 1 FROM (SELECT COUNT(*) AS n FROM "nb_lenses_priors_nbsql_new") k WHERE CASE WHEN n BETWEEN 2 AND 500 THEN 1
  ELSE throwIf(NOT ignore(materialize(n)), 'nbsql: The rows are empty, or do not hold from 2 to 500 classes. #') END = 0;

INSERT INTO "nb_lenses_weights_nbsql_new" (attribute, val, class, probability, weight) SETTINGS insert_null_as_default = 0, insert_deduplicate = 0
WITH
-- Grid: how often every known value was `seen` with every class, even never, and `pooled` over all classes.
Grid AS (
  SELECT v.attribute AS attribute, v.val AS val, k.class AS class,
    v.pooled, CAST(COALESCE(c.freq, 0) AS Nullable(Float64)) AS seen
  FROM (SELECT attribute, val, CAST(SUM(freq) AS Nullable(Float64)) AS pooled
    FROM "nb_lenses_attrclass_nbsql_new" WHERE attribute <> '(prior)' GROUP BY attribute, val) v
  CROSS JOIN "nb_lenses_priors_nbsql_new" k
  LEFT JOIN "nb_lenses_attrclass_nbsql_new" c ON c.attribute = v.attribute AND c.val = v.val AND c.class = k.class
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
SELECT '(prior)' AS attribute, '-' AS val, class, probability, LN(probability) AS weight FROM "nb_lenses_priors_nbsql_new"
UNION ALL SELECT attribute, val, class, probability, LN(probability) FROM Smoothed;

-- Info: what nbsql needs to open the model. Other SQL checks its layout digests.
INSERT INTO "nb_lenses_info_nbsql_new" (seq, item, name, kind, detail) SETTINGS insert_null_as_default = 0, insert_deduplicate = 0
SELECT * FROM VALUES('seq Int64, item Nullable(String), name Nullable(String), kind Nullable(String), detail Nullable(String)',
  (0, 'format', '1', '-', '{"smoothing": "floor"}'),
  (1, 'source', 'lenses', NULL, NULL),
  (2, 'target', 'lens', 'text', NULL),
  (3, 'layout', '51eeb60e0794c982', NULL, NULL),
  (4, 'layout', '29d45d58ec32075f', NULL, NULL),
  (5, 'feature', 'age', 'text', '{"kind": "text", "treatment": "category"}'),
  (6, 'feature', 'prescription', 'text', '{"kind": "text", "treatment": "category"}'),
  (7, 'feature', 'astigmatic', 'text', '{"kind": "text", "treatment": "category"}'),
  (8, 'feature', 'tears', 'text', '{"kind": "text", "treatment": "category"}'));

-- Info: the time of the fit, in seconds since 1970 UTC.
INSERT INTO "nb_lenses_info_nbsql_new" (seq, item, name)
SELECT 9, 'fitted_at', CAST(CAST(FLOOR(toUnixTimestamp64Micro(toDateTime64(now(), 6, 'UTC')) / 1e6) AS Nullable(Int64)) AS Nullable(String))
  FROM "nb_lenses_info_nbsql_new" WHERE item = 'format';
EXCHANGE TABLES
  "nb_lenses_bins_nbsql_new" AND "nb_lenses_bins",
  "nb_lenses_attrclass_nbsql_new" AND "nb_lenses_attrclass",
  "nb_lenses_priors_nbsql_new" AND "nb_lenses_priors",
  "nb_lenses_weights_nbsql_new" AND "nb_lenses_weights",
  "nb_lenses_info_nbsql_new" AND "nb_lenses_info";
DROP TABLE IF EXISTS "nb_lenses_bins_nbsql_new", "nb_lenses_attrclass_nbsql_new", "nb_lenses_priors_nbsql_new", "nb_lenses_weights_nbsql_new",
  "nb_lenses_info_nbsql_new";
