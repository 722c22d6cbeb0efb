{# An attribute with too many values comes back as one row, without a value. #}
SELECT attribute, listed, SUM(freq){% if shape.moments %}, SUM(total), SUM(squares){% endif +%}
FROM (
  SELECT attribute, freq,{% if shape.moments %} total, squares,{% endif +%}
    CASE WHEN COUNT(*) OVER (PARTITION BY attribute) <= {{ most_values }} THEN val END AS listed
  FROM AttrClass
) a
GROUP BY attribute, listed
