-- Classifies rows with a Naive Bayes model.
-- Written by nbsql for duckdb.
--
-- Reads:      wide, m_bins, m_priors, m_weights, m_info
-- Creates:    scores
-- Privileges: SELECT on what it reads; the right to create what it creates
-- Run:        duckdb -bail DATABASE < SCRIPT

CREATE VIEW "scores" AS
WITH
-- Coded: each feature, ready to be looked up.
Coded AS (
  SELECT
    RTRIM(CAST(t."color" AS VARCHAR) COLLATE "binary", ' ') AS f1_color,
    RTRIM(CAST(t."size" AS VARCHAR) COLLATE "binary", ' ') AS f2_size,
    f3_x.val AS f3_x,
    f4_day.val AS f4_day,
    t."id" AS c1
  FROM "wide" t
  LEFT JOIN "m_bins" f3_x ON f3_x.attribute = 'x'
    AND CASE WHEN ABS(CAST(t."x" AS DOUBLE)) < 1e+308 THEN CAST(t."x" AS DOUBLE) END > f3_x.low AND CASE WHEN ABS(CAST(t."x" AS DOUBLE)) < 1e+308 THEN CAST(t."x" AS DOUBLE) END <= f3_x.high
  LEFT JOIN "m_bins" f4_day ON f4_day.attribute = 'day'
    AND CAST(EPOCH(t."day") AS DOUBLE) > f4_day.low AND CAST(EPOCH(t."day") AS DOUBLE) <= f4_day.high
  WHERE (SELECT CASE WHEN SUM(CASE WHEN (item = 'format' AND name = '1') OR (item = 'layout' AND name = 'eb90ae5f62e375bb') THEN 1 ELSE 0 END) = 2 THEN 1
      ELSE CAST(ERROR('nbsql: The model is gone or has changed since this SQL was written. Write it again. #') AS INTEGER) END
     FROM "m_info") = 1
    AND (SELECT CASE WHEN SUM(CASE WHEN class IN ('no', 'yes') THEN 1 ELSE 0 END) = 2 AND COUNT(*) = 2 THEN 1
      ELSE CAST(ERROR('nbsql: The model has other classes than this SQL was written for. #') AS INTEGER) END
     FROM "m_priors") = 1
),
-- Fit: for each class, the log prior plus the sum of the logs.
Fit AS (
  SELECT
    t.c1 AS c1,
    COALESCE(w0.w1, 0)
      + COALESCE(w1.w1, 0)
      + COALESCE(w2.w1, 0)
      + COALESCE(w3.w1, 0)
      + COALESCE(w4.w1, 0) AS s1,
    COALESCE(w0.w2, 0)
      + COALESCE(w1.w2, 0)
      + COALESCE(w2.w2, 0)
      + COALESCE(w3.w2, 0)
      + COALESCE(w4.w2, 0) AS s2
  FROM Coded t
  LEFT JOIN (
    SELECT val, MAX(CASE WHEN class = 'no' THEN weight END) AS w1, MAX(CASE WHEN class = 'yes' THEN weight END) AS w2
    FROM "m_weights" WHERE attribute = '(prior)' GROUP BY val
  ) w0 ON w0.val = '-'
  LEFT JOIN (
    SELECT val, MAX(CASE WHEN class = 'no' THEN weight END) AS w1, MAX(CASE WHEN class = 'yes' THEN weight END) AS w2
    FROM "m_weights" WHERE attribute = 'color' GROUP BY val
  ) w1 ON w1.val = t.f1_color
  LEFT JOIN (
    SELECT val, MAX(CASE WHEN class = 'no' THEN weight END) AS w1, MAX(CASE WHEN class = 'yes' THEN weight END) AS w2
    FROM "m_weights" WHERE attribute = 'size' GROUP BY val
  ) w2 ON w2.val = t.f2_size
  LEFT JOIN (
    SELECT val, MAX(CASE WHEN class = 'no' THEN weight END) AS w1, MAX(CASE WHEN class = 'yes' THEN weight END) AS w2
    FROM "m_weights" WHERE attribute = 'x' GROUP BY val
  ) w3 ON w3.val = t.f3_x
  LEFT JOIN (
    SELECT val, MAX(CASE WHEN class = 'no' THEN weight END) AS w1, MAX(CASE WHEN class = 'yes' THEN weight END) AS w2
    FROM "m_weights" WHERE attribute = 'day' GROUP BY val
  ) w4 ON w4.val = t.f4_day
),
Best AS (
  SELECT t.*, GREATEST(s1, s2) AS best FROM Fit t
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
