-- Check: stop here, before anything is committed, if there was nothing to learn.
SELECT 1 FROM (SELECT COUNT(*) AS n FROM {{ priors | ident }}) k WHERE CASE WHEN n BETWEEN 2 AND {{ most }} THEN 1
  ELSE {{ refusal }} END = 0
