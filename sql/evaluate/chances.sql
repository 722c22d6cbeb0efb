SELECT k, split, actual, winner, hit, {% if weighted %}n, {% endif %}{{ probability }} AS p FROM Parts t
