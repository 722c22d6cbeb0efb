{# One pass gives both summaries. Part 0 is the confusion matrix with its log loss. Part k is a
   histogram of class k's probability. #}
SELECT k, split, actual, winner, {% if weighted %}n, {% endif %}best, total, {{ score }} AS score
FROM (SELECT * FROM Decision {{ BARRIER }}) t
CROSS JOIN ({{ parts | indent }}) parts
