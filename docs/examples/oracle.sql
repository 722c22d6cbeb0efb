-- Fits a Naive Bayes model: counts the rows, then turns the counts into weights. Written by nbsql for oracle.
-- Reads:       lenses
-- Creates:     nb_lenses_bins, nb_lenses_attrclass, nb_lenses_priors, nb_lenses_weights, nb_lenses_info
-- Privileges:  SELECT on what it reads; CREATE TABLE, and SELECT, INSERT, UPDATE and DELETE on the model's tables
-- If it fails: the previous model stays whole. Safe to run twice
-- Checks:      one that fails forces an error, whose reason is the text from nbsql: to #
-- Run:         NLS_LANG=.AL32UTF8 sqlplus USER@SERVICE @SCRIPT

WHENEVER SQLERROR EXIT FAILURE ROLLBACK
SET DEFINE OFF
SET SQLBLANKLINES ON
SET LINESIZE 32767
ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,' NLS_SORT = BINARY NLS_COMP = BINARY;

-- Tables: made on the first run.
BEGIN EXECUTE IMMEDIATE 'CREATE TABLE "NB_LENSES_BINS" (attribute VARCHAR2(250 CHAR), val VARCHAR2(250 CHAR), low BINARY_DOUBLE, high BINARY_DOUBLE,
    centre BINARY_DOUBLE)';
EXCEPTION WHEN OTHERS THEN IF SQLCODE <> (-955) THEN RAISE; END IF; END;
/
BEGIN EXECUTE IMMEDIATE 'CREATE TABLE "NB_LENSES_ATTRCLASS" (attribute VARCHAR2(250 CHAR), val VARCHAR2(250 CHAR), given VARCHAR2(250 CHAR),
    class VARCHAR2(250 CHAR), freq BINARY_DOUBLE, total BINARY_DOUBLE, squares BINARY_DOUBLE)';
EXCEPTION WHEN OTHERS THEN IF SQLCODE <> (-955) THEN RAISE; END IF; END;
/
BEGIN EXECUTE IMMEDIATE 'CREATE TABLE "NB_LENSES_PRIORS" (class VARCHAR2(250 CHAR), class_rank INTEGER, freq BINARY_DOUBLE, probability BINARY_DOUBLE)';
EXCEPTION WHEN OTHERS THEN IF SQLCODE <> (-955) THEN RAISE; END IF; END;
/
BEGIN EXECUTE IMMEDIATE 'CREATE TABLE "NB_LENSES_WEIGHTS" (attribute VARCHAR2(250 CHAR), val VARCHAR2(250 CHAR), given VARCHAR2(250 CHAR),
    class VARCHAR2(250 CHAR), probability BINARY_DOUBLE, weight BINARY_DOUBLE, mean BINARY_DOUBLE, curve BINARY_DOUBLE)';
EXCEPTION WHEN OTHERS THEN IF SQLCODE <> (-955) THEN RAISE; END IF; END;
/
BEGIN EXECUTE IMMEDIATE 'CREATE TABLE "NB_LENSES_INFO" (seq INTEGER NOT NULL, item VARCHAR2(250 CHAR) NOT NULL, name VARCHAR2(250 CHAR),
    kind VARCHAR2(250 CHAR), detail VARCHAR2(4000), PRIMARY KEY (seq))';
EXCEPTION WHEN OTHERS THEN IF SQLCODE <> (-955) THEN RAISE; END IF; END;
/

-- Replace: one writer at a time. Readers see the old model until the commit.
LOCK TABLE "NB_LENSES_INFO" IN EXCLUSIVE MODE;

-- Replace: these take every row. Naming our columns makes them fail on any other table.
DELETE FROM "NB_LENSES_INFO" WHERE CASE WHEN (item = 'format' AND name NOT IN ('1', '2'))
  OR (item = 'source' AND name <> 'lenses') OR (item = 'target' AND name <> 'lens')
  THEN TO_NUMBER('nbsql: That model is of another table, target or format. Add --replace to overwrite it. #' || SUBSTR(TO_CHAR(seq), 1, 0)) ELSE 1 END = 1;
DELETE FROM "NB_LENSES_BINS" WHERE COALESCE(centre, low, high) IS NOT NULL;
DELETE FROM "NB_LENSES_ATTRCLASS" WHERE COALESCE(squares, total, freq) IS NOT NULL;
DELETE FROM "NB_LENSES_PRIORS" WHERE COALESCE(class_rank, freq, probability) IS NOT NULL;
DELETE FROM "NB_LENSES_WEIGHTS" WHERE COALESCE(curve, mean, weight) IS NOT NULL;

INSERT INTO "NB_LENSES_ATTRCLASS" (attribute, val, class, freq)
WITH
-- RawData: the rows that have a class, with each value as exact text.
RawData AS (
  SELECT
    RTRIM(TO_CHAR(t."AGE") COLLATE BINARY, ' ') AS f1_age,
    RTRIM(TO_CHAR(t."PRESCRIPTION") COLLATE BINARY, ' ') AS f2_prescription,
    RTRIM(TO_CHAR(t."ASTIGMATIC") COLLATE BINARY, ' ') AS f3_astigmatic,
    RTRIM(TO_CHAR(t."TEARS") COLLATE BINARY, ' ') AS f4_tears,
    RTRIM(TO_CHAR(t."LENS") COLLATE BINARY, ' ') AS nbsql_class
  FROM "LENSES" t WHERE RTRIM(TO_CHAR(t."LENS") COLLATE BINARY, ' ') IS NOT NULL
)
-- AttrClass: the rows of each class, and how often each value of each attribute occurs with it. These are the model.
SELECT '(prior)' AS attribute, '-' AS val, nbsql_class AS class, COUNT(*) AS freq FROM RawData GROUP BY nbsql_class
UNION ALL SELECT 'age', f1_age, nbsql_class, COUNT(*) FROM RawData WHERE f1_age IS NOT NULL GROUP BY f1_age, nbsql_class
UNION ALL SELECT 'prescription', f2_prescription, nbsql_class, COUNT(*) FROM RawData WHERE f2_prescription IS NOT NULL GROUP BY f2_prescription, nbsql_class
UNION ALL SELECT 'astigmatic', f3_astigmatic, nbsql_class, COUNT(*) FROM RawData WHERE f3_astigmatic IS NOT NULL GROUP BY f3_astigmatic, nbsql_class
UNION ALL SELECT 'tears', f4_tears, nbsql_class, COUNT(*) FROM RawData WHERE f4_tears IS NOT NULL GROUP BY f4_tears, nbsql_class;

INSERT INTO "NB_LENSES_PRIORS" (class, class_rank, freq, probability)
-- Priors: P(class), and the order that settles ties.
SELECT class, ROW_NUMBER() OVER (ORDER BY class) AS class_rank, freq,
  CAST(freq AS BINARY_DOUBLE) / SUM(freq) OVER () AS probability
FROM "NB_LENSES_ATTRCLASS" WHERE attribute = '(prior)';

-- Check: stop here, before anything is committed, if there was nothing to learn.
SELECT 1 FROM (SELECT COUNT(*) AS n FROM "NB_LENSES_PRIORS") k WHERE CASE WHEN n BETWEEN 2 AND 500 THEN 1
  ELSE TO_NUMBER('nbsql: The rows are empty, or do not hold from 2 to 500 classes. #' || SUBSTR(TO_CHAR(n), 1, 0)) END = 0;

INSERT INTO "NB_LENSES_WEIGHTS" (attribute, val, class, probability, weight)
WITH
-- Grid: how often every known value was `seen` with every class, even never, and `pooled` over all classes.
Grid AS (
  SELECT v.attribute AS attribute, v.val AS val, k.class AS class,
    v.pooled, CAST(COALESCE(c.freq, 0) AS BINARY_DOUBLE) AS seen
  FROM (SELECT attribute, val, CAST(SUM(freq) AS BINARY_DOUBLE) AS pooled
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
    ELSE LEAST(0.001d, 1 / class_rows, MIN(CASE WHEN seen > 0 THEN n / class_rows END) OVER (PARTITION BY attribute, val)) END AS probability
  FROM Totals
)
-- Weights: the logarithms that a score adds up.
SELECT '(prior)' AS attribute, '-' AS val, class, probability, LN(probability) AS weight FROM "NB_LENSES_PRIORS"
UNION ALL SELECT attribute, val, class, probability, LN(probability) FROM Smoothed;

-- Info: what nbsql needs to open the model. Other SQL checks its layout digests.
INSERT INTO "NB_LENSES_INFO" (seq, item, name, kind, detail)
SELECT 0 AS seq, 'format' AS item, '1' AS name, '-' AS kind, '{"smoothing": "floor"}' AS detail FROM dual
UNION ALL SELECT 1, 'source', 'lenses', NULL, NULL FROM dual
UNION ALL SELECT 2, 'target', 'lens', 'text', NULL FROM dual
UNION ALL SELECT 3, 'layout', '51eeb60e0794c982', NULL, NULL FROM dual
UNION ALL SELECT 4, 'layout', '29d45d58ec32075f', NULL, NULL FROM dual
UNION ALL SELECT 5, 'feature', 'age', 'text', '{"kind": "text", "treatment": "category"}' FROM dual
UNION ALL SELECT 6, 'feature', 'prescription', 'text', '{"kind": "text", "treatment": "category"}' FROM dual
UNION ALL SELECT 7, 'feature', 'astigmatic', 'text', '{"kind": "text", "treatment": "category"}' FROM dual
UNION ALL SELECT 8, 'feature', 'tears', 'text', '{"kind": "text", "treatment": "category"}' FROM dual;

-- Info: the time of the fit, in seconds since 1970 UTC.
INSERT INTO "NB_LENSES_INFO" (seq, item, name)
SELECT 9, 'fitted_at', TO_CHAR(CAST(FLOOR(ROUND((CAST(SYS_EXTRACT_UTC(SYSTIMESTAMP) AS DATE) - DATE '1970-01-01') * 86400)) AS NUMBER(19)))
  FROM "NB_LENSES_INFO" WHERE item = 'format';
COMMIT;
