-- Classifies rows with a Naive Bayes model.
-- Written by nbsql for sqlite.
--
-- Reads:      wide, tuned_bins, tuned_priors, tuned_weights, tuned_info
-- Creates:    scores
-- Privileges: SELECT on what it reads; the right to create what it creates
-- Run:        sqlite3 -bail DATABASE < SCRIPT

CREATE VIEW "scores" AS
WITH
-- Coded: each feature, ready to be looked up.
Coded AS (
  SELECT
    COALESCE(CAST(CASE WHEN CAST(t."x" AS NUMERIC) = t."x" THEN CASE WHEN CAST(t."x" AS REAL) <= (-1e+308) THEN NULL WHEN CAST(t."x" AS REAL) <= 0.9600001999999999e0 THEN 1 WHEN CAST(t."x" AS REAL) <= 1e+308 THEN 2 END END AS TEXT), '(nbsql: missing)') AS f3_x,
    COALESCE(CAST(CASE WHEN CAST(t."n" AS NUMERIC) = t."n" THEN CASE WHEN CAST(t."n" AS REAL) <= (-1e+308) THEN NULL WHEN CAST(t."n" AS REAL) <= 7.50001e0 THEN 1 WHEN CAST(t."n" AS REAL) <= 28.500009999999996e0 THEN 2 WHEN CAST(t."n" AS REAL) <= 1e+308 THEN 3 END END AS TEXT), '(nbsql: missing)') AS f4_n,
    COALESCE(CAST(CASE WHEN CAST(t."x" AS NUMERIC) = t."x" THEN CASE WHEN CAST(t."x" AS REAL) <= (-1e+308) THEN NULL WHEN CAST(t."x" AS REAL) <= (-0.6049998999999999e0) THEN 1 WHEN CAST(t."x" AS REAL) <= 0.21500029999999998e0 THEN 2 WHEN CAST(t."x" AS REAL) <= 0.9250001e0 THEN 3 WHEN CAST(t."x" AS REAL) <= 1.6200004e0 THEN 4 WHEN CAST(t."x" AS REAL) <= 2.6400004e0 THEN 5 WHEN CAST(t."x" AS REAL) <= 1e+308 THEN 6 END END AS TEXT), '(nbsql: missing)') AS f5_x_coarse_,
    COALESCE(CAST(CASE WHEN CAST(t."n" AS NUMERIC) = t."n" THEN CASE WHEN CAST(t."n" AS REAL) <= (-1e+308) THEN NULL WHEN CAST(t."n" AS REAL) <= 7.50001e0 THEN 1 WHEN CAST(t."n" AS REAL) <= 11.50001e0 THEN 2 WHEN CAST(t."n" AS REAL) <= 17.500009999999996e0 THEN 3 WHEN CAST(t."n" AS REAL) <= 22.500009999999996e0 THEN 4 WHEN CAST(t."n" AS REAL) <= 27.500009999999996e0 THEN 5 WHEN CAST(t."n" AS REAL) <= 1e+308 THEN 6 END END AS TEXT), '(nbsql: missing)') AS f6_n_coarse_,
    COALESCE(RTRIM(t."size" COLLATE BINARY, ' '), '(nbsql: missing)') AS f2_size,
    COALESCE(RTRIM(t."color" COLLATE BINARY, ' '), '(nbsql: missing)') AS f1_color,
    t."id" AS c1
  FROM "wide" t
  WHERE (SELECT CASE WHEN SUM(CASE WHEN (item = 'format' AND name = '1') OR (item = 'layout' AND name = '04d0a96461c3848a') THEN 1 ELSE 0 END) = 2 THEN 1
      ELSE JSON_EXTRACT('0', 'nbsql: The model is gone or has changed since this SQL was written. Write it again. #' || SUBSTR(COUNT(*), 1, 0)) END
     FROM "tuned_info") = 1
    AND (SELECT CASE WHEN SUM(CASE WHEN class IN ('no', 'yes') THEN 1 ELSE 0 END) = 2 AND COUNT(*) = 2 THEN 1
      ELSE JSON_EXTRACT('0', 'nbsql: The model has other classes than this SQL was written for. #' || SUBSTR(COUNT(*), 1, 0)) END
     FROM "tuned_priors") = 1
  LIMIT -1 OFFSET 0
),
-- Fit: for each class, the log prior plus the sum of the logs.
Fit AS (
  SELECT
    t.c1 AS c1,
    COALESCE(w0.w1, 0)
      + COALESCE(w1.w1, 0)
      + COALESCE(w2.w1, 0)
      + COALESCE(w3.w1, 0)
      + COALESCE(w4.w1, 0)
      + COALESCE(w5.w1, 0) AS s1,
    COALESCE(w0.w2, 0)
      + COALESCE(w1.w2, 0)
      + COALESCE(w2.w2, 0)
      + COALESCE(w3.w2, 0)
      + COALESCE(w4.w2, 0)
      + COALESCE(w5.w2, 0) AS s2
  FROM Coded t
  LEFT JOIN (
    SELECT val, MAX(CASE WHEN class = 'no' THEN weight END) AS w1, MAX(CASE WHEN class = 'yes' THEN weight END) AS w2
    FROM "tuned_weights" WHERE attribute = '(prior)' GROUP BY val
  ) w0 ON w0.val = '-'
  LEFT JOIN (
    SELECT val, MAX(CASE WHEN class = 'no' THEN weight END) AS w1, MAX(CASE WHEN class = 'yes' THEN weight END) AS w2
    FROM "tuned_weights" WHERE attribute = 'x' GROUP BY val
  ) w1 ON w1.val = t.f3_x
  LEFT JOIN (
    SELECT val, MAX(CASE WHEN class = 'no' THEN weight END) AS w1, MAX(CASE WHEN class = 'yes' THEN weight END) AS w2
    FROM "tuned_weights" WHERE attribute = 'n' GROUP BY val
  ) w2 ON w2.val = t.f4_n
  LEFT JOIN (
    SELECT val, MAX(CASE WHEN class = 'no' THEN weight END) AS w1, MAX(CASE WHEN class = 'yes' THEN weight END) AS w2
    FROM "tuned_weights" WHERE attribute = 'x (coarse)' GROUP BY val
  ) w3 ON w3.val = t.f5_x_coarse_
  LEFT JOIN (
    SELECT val, MAX(CASE WHEN class = 'no' THEN weight END) AS w1, MAX(CASE WHEN class = 'yes' THEN weight END) AS w2
    FROM "tuned_weights" WHERE attribute = 'n (coarse)' GROUP BY val
  ) w4 ON w4.val = t.f6_n_coarse_
  LEFT JOIN (
    SELECT val, given, MAX(CASE WHEN class = 'no' THEN weight END) AS w1, MAX(CASE WHEN class = 'yes' THEN weight END) AS w2
    FROM "tuned_weights" WHERE attribute = 'size | color' GROUP BY val, given
  ) w5 ON w5.val = t.f2_size AND w5.given = t.f1_color
  LIMIT -1 OFFSET 0
),
Best AS (
  SELECT t.*, MAX(s1, s2) AS best FROM Fit t
),
-- Odds: the highest score wins, and a tie goes to the greatest class.
Odds AS (
  SELECT t.*,
    EXP(s1 - best)
      + EXP(s2 - best) AS total,
    CASE
      WHEN s2 >= best - 1e-09 THEN 2
      WHEN s1 >= best - 1e-09 THEN 1
    END AS highest
  FROM Best t
  LIMIT -1 OFFSET 0
),
-- Decision: the winner and its probability.
Decision AS (
  SELECT t.*,
    highest AS winner,
    1 / total AS probability
  FROM Odds t
)
SELECT
  t.c1 AS "id",
  CASE winner WHEN 1 THEN 'no' WHEN 2 THEN 'yes' END AS predicted,
  t.probability,
EXP(s1 - best) / total AS "p_no",
EXP(s2 - best) / total AS "p_yes"
FROM Decision t;
