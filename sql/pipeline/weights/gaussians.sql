-- Gaussians: a class's variance is kept above a billionth of the column's.
SELECT m.*, {{ floored_variance }} AS spread FROM Moments m
