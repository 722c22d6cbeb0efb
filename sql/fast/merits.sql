-- Merits: each class's odds, less what its mistakes cost beyond 1. The highest has the least expected cost.
SELECT t.*,
{% for merit in merits %}
  {{ merit | indent }} AS merit{{ loop.index }}{{ comma(loop) }}
{% endfor %}
FROM Odds t
