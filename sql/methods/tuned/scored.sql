-- Scored: the class's score under these strengths, where the first class's is 0.
SELECT nbsql_row, actual, n, k, {{ terms | join }},
  {{ score | indent }} AS score
FROM TermWeights t
