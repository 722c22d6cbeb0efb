{# For both forms of Fit. Odds has the rank of the `highest` class, its score `best`, and the `total`
   of every class's odds against that one. Plainly, winner is highest and probability is 1 / total. #}
-- Decision: the winner and its probability.
SELECT t.*,
  {{ winner }} AS winner,
  {{ probability }} AS probability
FROM Odds t
