-- Fits a Naive Bayes model: counts the rows, then turns the counts into weights. Written by nbsql for mssql.
-- Reads:       lenses
-- Creates:     nb_lenses_bins, nb_lenses_attrclass, nb_lenses_priors, nb_lenses_weights, nb_lenses_info
-- Privileges:  SELECT on what it reads; CREATE TABLE, and SELECT, INSERT, UPDATE and DELETE on the model's tables
-- If it fails: the previous model stays whole. Safe to run twice
-- Checks:      one that fails forces an error, whose reason is the text from nbsql: to #
-- Run:         sqlcmd -b -x -I -f 65001 -d DATABASE -i SCRIPT

SET XACT_ABORT ON; SET NOCOUNT ON;
GO
BEGIN TRANSACTION;

-- Tables: made on the first run.
IF OBJECT_ID(N'[nb_lenses_bins]', N'U') IS NULL CREATE TABLE [nb_lenses_bins] (attribute NVARCHAR(450) COLLATE Latin1_General_100_BIN2,
    val NVARCHAR(450) COLLATE Latin1_General_100_BIN2, low FLOAT, high FLOAT, centre FLOAT);
IF OBJECT_ID(N'[nb_lenses_attrclass]', N'U') IS NULL CREATE TABLE [nb_lenses_attrclass] (attribute NVARCHAR(450) COLLATE Latin1_General_100_BIN2,
    val NVARCHAR(450) COLLATE Latin1_General_100_BIN2, given NVARCHAR(450) COLLATE Latin1_General_100_BIN2, class NVARCHAR(450) COLLATE Latin1_General_100_BIN2,
    freq FLOAT, total FLOAT, squares FLOAT);
IF OBJECT_ID(N'[nb_lenses_priors]', N'U') IS NULL CREATE TABLE [nb_lenses_priors] (class NVARCHAR(450) COLLATE Latin1_General_100_BIN2, class_rank INTEGER,
    freq FLOAT, probability FLOAT);
IF OBJECT_ID(N'[nb_lenses_weights]', N'U') IS NULL CREATE TABLE [nb_lenses_weights] (attribute NVARCHAR(450) COLLATE Latin1_General_100_BIN2,
    val NVARCHAR(450) COLLATE Latin1_General_100_BIN2, given NVARCHAR(450) COLLATE Latin1_General_100_BIN2, class NVARCHAR(450) COLLATE Latin1_General_100_BIN2,
    probability FLOAT, weight FLOAT, mean FLOAT, curve FLOAT);
IF OBJECT_ID(N'[nb_lenses_info]', N'U') IS NULL CREATE TABLE [nb_lenses_info] (seq INTEGER NOT NULL,
    item NVARCHAR(450) COLLATE Latin1_General_100_BIN2 NOT NULL, name NVARCHAR(450) COLLATE Latin1_General_100_BIN2,
    kind NVARCHAR(450) COLLATE Latin1_General_100_BIN2, detail NVARCHAR(MAX) COLLATE Latin1_General_100_BIN2, PRIMARY KEY (seq));

-- Replace: one writer at a time. Readers see the old model until the commit.
UPDATE [nb_lenses_info] SET seq = seq WHERE seq = 0;

-- Replace: these take every row. Naming our columns makes them fail on any other table.
DELETE FROM [nb_lenses_info] WHERE CASE WHEN (item = 'format' AND name NOT IN (N'1', N'2'))
  OR (item = 'source' AND name <> N'lenses') OR (item = 'target' AND name <> N'lens')
  THEN CAST(CONCAT(N'nbsql: That model is of another table, target or format. Add --replace to overwrite it. #', LEFT(CAST(seq AS NVARCHAR(30)), 0)) AS INT)
    ELSE 1 END = 1;
DELETE FROM [nb_lenses_bins] WHERE COALESCE(centre, low, high) IS NOT NULL;
DELETE FROM [nb_lenses_attrclass] WHERE COALESCE(squares, total, freq) IS NOT NULL;
DELETE FROM [nb_lenses_priors] WHERE COALESCE(class_rank, freq, probability) IS NOT NULL;
DELETE FROM [nb_lenses_weights] WHERE COALESCE(curve, mean, weight) IS NOT NULL;

WITH
-- RawData: the rows that have a class.
RawData AS (
  SELECT
    t.[age],
    t.[prescription],
    t.[astigmatic],
    t.[tears],
    RTRIM(CAST(t.[lens] AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2) AS nbsql_class
  FROM [lenses] t WHERE RTRIM(CAST(t.[lens] AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2) IS NOT NULL
),
-- Cells: the rows made vertical, with a row for each attribute.
Cells AS (
  SELECT nbsql_class, a.attribute,
    a.val
  FROM RawData t
  CROSS APPLY (VALUES
    (CAST(N'(prior)' AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2, CAST(N'-' AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2),
    (N'age', RTRIM(CAST(t.[age] AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2)),
    (N'prescription', RTRIM(CAST(t.[prescription] AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2)),
    (N'astigmatic', RTRIM(CAST(t.[astigmatic] AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2)),
    (N'tears', RTRIM(CAST(t.[tears] AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2))
  ) a (attribute, val)
)
INSERT INTO [nb_lenses_attrclass] (attribute, val, class, freq)
-- AttrClass: how often each value of each attribute occurs with each class, in the vertical rows.
SELECT attribute, val, nbsql_class AS class, COUNT(*) AS freq
FROM Cells WHERE val IS NOT NULL
GROUP BY attribute, val, nbsql_class;

INSERT INTO [nb_lenses_priors] (class, class_rank, freq, probability)
-- Priors: P(class), and the order that settles ties.
SELECT class, ROW_NUMBER() OVER (ORDER BY class) AS class_rank, freq,
  CAST(freq AS FLOAT) / SUM(freq) OVER () AS probability
FROM [nb_lenses_attrclass] WHERE attribute = N'(prior)';

-- Check: stop here, before anything is committed, if there was nothing to learn.
SELECT 1 FROM (SELECT COUNT(*) AS n FROM [nb_lenses_priors]) k WHERE CASE WHEN n BETWEEN 2 AND 500 THEN 1
  ELSE CAST(CONCAT(N'nbsql: The rows are empty, or do not hold from 2 to 500 classes. #', LEFT(CAST(n AS NVARCHAR(30)), 0)) AS INT) END = 0;

WITH
-- Grid: how often every known value was `seen` with every class, even never, and `pooled` over all classes.
Grid AS (
  SELECT v.attribute AS attribute, v.val AS val, k.class AS class,
    v.pooled, CAST(COALESCE(c.freq, 0) AS FLOAT) AS seen
  FROM (SELECT attribute, val, CAST(SUM(freq) AS FLOAT) AS pooled
    FROM [nb_lenses_attrclass] WHERE attribute <> N'(prior)' GROUP BY attribute, val) v
  CROSS JOIN [nb_lenses_priors] k
  LEFT JOIN [nb_lenses_attrclass] c ON c.attribute = v.attribute AND c.val = v.val AND c.class = k.class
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
    ELSE -CASE WHEN -(0.001e0) >= -(1 / class_rows) AND -(0.001e0) >= -(MIN(CASE WHEN seen > 0 THEN n / class_rows END) OVER (PARTITION BY attribute, val))
        THEN -(0.001e0) WHEN -(1 / class_rows) >= -(MIN(CASE WHEN seen > 0 THEN n / class_rows END) OVER (PARTITION BY attribute, val)) THEN -(1 / class_rows)
        ELSE -(MIN(CASE WHEN seen > 0 THEN n / class_rows END) OVER (PARTITION BY attribute, val)) END END AS probability
  FROM Totals
)
INSERT INTO [nb_lenses_weights] (attribute, val, class, probability, weight)
-- Weights: the logarithms that a score adds up.
SELECT CAST(N'(prior)' AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2 AS attribute, N'-' AS val, class, probability, LOG(probability) AS weight
  FROM [nb_lenses_priors]
UNION ALL SELECT attribute, val, class, probability, LOG(probability) FROM Smoothed;

-- Info: what nbsql needs to open the model. Other SQL checks its layout digests.
INSERT INTO [nb_lenses_info] (seq, item, name, kind, detail)
SELECT * FROM (VALUES (0, CAST(N'format' AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2, CAST(N'1' AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2,
      CAST(N'-' AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2, CAST(N'{"smoothing": "floor"}' AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2),
  (1, N'source', N'lenses', NULL, NULL),
  (2, N'target', N'lens', N'text', NULL),
  (3, N'layout', N'51eeb60e0794c982', NULL, NULL),
  (4, N'layout', N'29d45d58ec32075f', NULL, NULL),
  (5, N'feature', N'age', N'text', N'{"kind": "text", "treatment": "category"}'),
  (6, N'feature', N'prescription', N'text', N'{"kind": "text", "treatment": "category"}'),
  (7, N'feature', N'astigmatic', N'text', N'{"kind": "text", "treatment": "category"}'),
  (8, N'feature', N'tears', N'text', N'{"kind": "text", "treatment": "category"}')) v (seq, item, name, kind, detail);

-- Info: the time of the fit, in seconds since 1970 UTC.
INSERT INTO [nb_lenses_info] (seq, item, name)
SELECT 9, 'fitted_at', CAST(CAST(FLOOR(DATEDIFF_BIG(MILLISECOND, '1970-01-01', SYSUTCDATETIME()) / 1e3) AS BIGINT) AS NVARCHAR(4000)) COLLATE
  Latin1_General_100_BIN2 FROM [nb_lenses_info] WHERE item = 'format';
COMMIT;
GO
