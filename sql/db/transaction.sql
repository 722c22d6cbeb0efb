{# Transaction control, and settings that last only as long as the transaction or our connection. #}
{% if action == "write" and d.begin %}
{{ d.begin }};
{% elif action == "read" %}
BEGIN;
{% elif action == "commit" %}
COMMIT;
{% elif action == "rollback" %}
ROLLBACK;
{% elif action == "savepoint" %}
SAVEPOINT nbsql;
{% elif action == "release" %}
RELEASE nbsql;
{% elif action == "undo" %}
ROLLBACK TO nbsql;
RELEASE nbsql;
{% elif action == "attach" %}
ATTACH {{ path | lit }} AS {{ name | ident }};
PRAGMA {{ name | ident }}.journal_mode = OFF;
{% elif action == "detach" %}
DETACH {{ name | ident }};
{% elif action == "prepare_duckdb" %}
SET enable_progress_bar = true;
SET enable_progress_bar_print = false;
{% elif action in ("read_postgresql", "write_postgresql") %}
{% if action == "read_postgresql" %}
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
{% endif %}
{# Compiling hundreds of small expressions costs more than it saves, and the planner takes
   scoring for cheaper than passing its results between workers, which it is not. #}
SET LOCAL jit = off;
SET LOCAL parallel_tuple_cost = 0.001;
SET LOCAL work_mem = '64MB';
{% endif %}
