SELECT 1 FROM (SELECT 1 AS one{{ FROM_NOTHING }}) v WHERE {{ guards | join("\nAND ") }}
