-- Prints a Naive Bayes model. Save the result to a file, and nbsql reads it as --model.
-- Written by nbsql for sqlite.
--
-- Reads:      tuned_info, tuned_bins, tuned_attrclass
-- Creates:    nothing
-- Privileges: SELECT on what it reads
-- Run:        sqlite3 -bail DATABASE < SCRIPT

SELECT (((((((((('nbsql' || (':' || CAST(part AS TEXT))) || (':' || CAST(COUNT(*) OVER () AS TEXT))) || (':' || CASE WHEN t1 IS NULL THEN '-' ELSE HEX(t1) END)) || (':' || CASE WHEN t2 IS NULL THEN '-' ELSE HEX(t2) END)) || (':' || CASE WHEN t3 IS NULL THEN '-' ELSE HEX(t3) END)) || (':' || CASE WHEN t4 IS NULL THEN '-' ELSE HEX(t4) END)) || (':' || CASE WHEN n1 IS NULL THEN '-' ELSE PRINTF('%!.17g', n1) END)) || (':' || CASE WHEN n2 IS NULL THEN '-' ELSE PRINTF('%!.17g', n2) END)) || (':' || CASE WHEN n3 IS NULL THEN '-' ELSE PRINTF('%!.17g', n3) END)) || ':end') AS line
FROM (
  SELECT 1 AS part, item AS t1, name AS t2, kind AS t3, detail AS t4, CAST(seq AS REAL) AS n1, CAST(NULL AS REAL) AS n2, CAST(NULL AS REAL) AS n3 FROM "tuned_info"
  UNION ALL
  SELECT 2, attribute, val, NULL, NULL, low, high, centre FROM "tuned_bins"
  UNION ALL
  SELECT 3, attribute, val, given, class, freq, total, squares FROM "tuned_attrclass"
) parts;
