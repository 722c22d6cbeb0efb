{# P(value | class) under each --smoothing. `capped_floor` is the least of the floor, what one
   sighting would earn, and the value's least probability in a class that did see it. #}
{% if rule == "floor" %}
CASE WHEN n > 0 THEN n / class_rows
  ELSE {{ capped_floor }} END
{% elif rule == "fixed-floor" %}
CASE WHEN n > 0 THEN n / class_rows ELSE {{ floor | lit }} END
{% elif rule == "laplace" %}
(n + {{ alpha | lit }}) / (class_rows + {{ alpha | lit }} * distinct_values)
{% elif rule == "mccaffrey" and features is none %}
(n + 1) / (class_rows + (SELECT COUNT(DISTINCT attribute) FROM Grid))
{% elif rule == "mccaffrey" %}
(n + 1) / (class_rows + {{ features }})
{% else %}
n / class_rows
{% endif %}
