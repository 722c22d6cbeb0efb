{% if positive is none %}
-- Contest: the chosen class of each row, and the likeliest other.
{% else %}
-- Contest: the positive class, and the likeliest other of each row.
{% endif %}
SELECT t.nbsql_row, t.winner, a.class AS for_class, b.class AS against_class
FROM Decision t
{% if positive is none %}
JOIN {{ priors }} a ON a.class_rank = t.chosen
JOIN {{ priors }} b ON b.class_rank = t.place2
{% else %}
JOIN {{ priors }} a ON a.class = {{ positive | lit }}
JOIN {{ priors }} b ON b.class_rank = CASE WHEN t.likeliest1 = a.class_rank THEN t.likeliest2 ELSE t.likeliest1 END
{% endif %}
