SELECT k, split, actual, winner, {% if weighted %}n, {% endif %}{{ probability }} AS p FROM Parts
