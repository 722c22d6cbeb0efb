-- Best: each row's highest score{% if rival %}, and the highest but for the positive class's{% endif %}.
SELECT t.*, {% if rival %}{{ rival }} AS rival, {% endif %}{{ best }} AS best FROM Fit t
