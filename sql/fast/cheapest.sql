-- Cheapest: the highest merit wins, and a tie goes to the greatest class.
SELECT t.*, {{ rank }} AS cheapest
FROM BestMerit t
