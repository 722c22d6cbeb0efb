{# For both forms of Fit, after their stages Best and Odds. Those give each row the rank of its
   `highest` class, that class's score `best`, and the `total` of EXP(score - best) over all classes. #}
-- Decision: the winner and its probability.
{% if is_plain %}
SELECT t.*, highest AS winner, 1 / total AS probability
{% else %}
  {# The same under --cutoff, --cost, --top or --threshold, or where every class may be ruled out. #}
SELECT t.*,
  {{ winner }} AS winner,
  {{ probability }} AS probability
{% endif %}
FROM {{ rows }} t
