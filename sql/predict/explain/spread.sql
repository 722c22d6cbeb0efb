-- Picked: a row for each weight that is listed. `pick` is the number of its feature.
SELECT t.*,
  {{ pick }} AS pick,
  {{ weight }} AS lead_of_pick
FROM Picks t
{% if places %}
CROSS JOIN ({{ places | indent }}) p
{% endif %}
