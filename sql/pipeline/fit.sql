{# The article's scoring. Every row has a cell for the prior, so none can drop out of the join.
   Live scoring gets the same scores from fast/fit.sql. #}
-- Fit: for each row and class, the log prior plus the sum of the logs.
SELECT {{ marks | join }}, w.class, SUM({{ weight }}) AS score
FROM Inputs c
JOIN {{ weights }} w ON {{ matches }}
GROUP BY {{ marks | join }}, w.class
