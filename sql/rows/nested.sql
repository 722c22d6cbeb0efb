{% import "score/guards.sql" as guard %}
SELECT 1 FROM (SELECT 1 AS one {{ d.from_nothing }}) v WHERE {{ guard.nested(source, source.ids, source.groups) }}
