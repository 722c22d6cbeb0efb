"""Plans for a script, which cannot know what is there, and so checks when it runs."""

from collections.abc import Sequence
from dataclasses import replace

from nbsql.data.columns import Table
from nbsql.options import Destination
from nbsql.predict.appending import Append
from nbsql.predict.delivery import REFILLING, Delivery
from nbsql.predict.obstacles import (
    Intent,
    obstacle_query,
    refuse_misread_names,
    refuse_named_source,
)
from nbsql.predict.outputs import Output
from nbsql.query.plan import Plan, drop, step
from nbsql.query.sql import Sql, Statement
from nbsql.query.stages import Query
from nbsql.query.templates import render, statement

CHECKING = Sql("replace only predictions, and never what is being read.")


def scripted(
    output: Output, destination: Destination, intent: Intent, model_tables: Sequence[Table]
) -> Plan:
    place, replacing = destination.into or destination.view, destination.replace
    if not place:
        return Plan(output.source.dialect, [output.statement()], writes=False)
    delivery = Delivery(output, Table.parse(place))
    refuse_named_source(output.source, delivery.table, intent, model_tables)
    if intent == "append":
        return Append(delivery, scripted=True, may_be_missing=True).plan()
    if destination.view:
        refuse_misread_names(output.source, delivery.table, model_tables)
        return view(delivery, replacing)
    if replacing and delivery.dialect.can_delete:
        return refill(delivery)
    plan = delivery.as_new_table(replacing)
    return replace(plan, setup=[*check(delivery, is_view=False, replacing=replacing), *plan.setup])


def check(
    delivery: Delivery, *, is_view: bool, replacing: bool, passed: Table | None = None
) -> list[Statement]:
    """A statement that stops a script at an obstacle. If it finds none, it creates `passed`."""
    dialect, output, table = delivery.dialect, delivery.output, delivery.table
    if not replacing and not dialect.has_search_path:
        return []  # CREATE itself fails if the name is taken
    if not dialect.catalog:
        return [probe(delivery, is_view)]
    intent: Intent = "replace" if replacing else "create"
    query = obstacle_query(output, table, is_view=is_view, intent=intent, stops=True)
    if passed:
        query = Query(dialect).create_table(passed, query)
    return step("Check", [query], CHECKING if replacing else None)


def probe(delivery: Delivery, is_view: bool) -> Statement:
    dialect, table = delivery.dialect, delivery.table
    if is_view:
        columns = [dialect.identifier(name) for name in delivery.output.telltales]
        return statement(
            dialect, "Check", "predict/replace/probe_view", view=table, columns=columns
        )
    return delivery.probe_table()


def view(delivery: Delivery, replacing: bool) -> Plan:
    dialect, plan = delivery.dialect, delivery.as_view(replacing)
    if replacing and dialect.transactions.or_rollback:
        return view_that_undoes_itself(delivery, plan)
    checks = check(delivery, is_view=True, replacing=replacing)
    has_batches = bool(dialect.client.batch_end)
    if has_batches:  # CREATE VIEW must start its batch
        checks = [replace(each, ends_batch=True) for each in checks]
    # Inside a transaction, a failed check also stops a client that carries on.
    in_transaction = plan.writes or (dialect.transactions.tables and not has_batches)
    return replace(plan, setup=checks, writes=in_transaction)


def view_that_undoes_itself(delivery: Delivery, plan: Plan) -> Plan:
    """For an engine whose transaction goes on after the check has failed."""
    dialect = delivery.dialect
    passed, verdict = delivery.work_table("ok"), delivery.work_table("verdict")
    undo = statement(
        dialect,
        "Check",
        "predict/replace/undo_unless_passed",
        passed=passed,
        verdict=verdict,
        or_rollback=Sql(dialect.transactions.or_rollback),
    )
    leftovers = drop(dialect, [passed, verdict])
    checks = check(delivery, is_view=True, replacing=True, passed=passed)
    return replace(plan, setup=leftovers + checks, finish=[undo, *leftovers])


def refill(delivery: Delivery) -> Plan:
    dialect, staged = delivery.dialect, delivery.work_table("new")
    passed = delivery.work_table("ok") if dialect.transactions.survive_errors else None
    leftovers = drop(dialect, [staged, passed] if passed else [staged])
    checks = check(delivery, is_view=False, replacing=True, passed=passed)
    create = dialect.create_missing_like(delivery.table, staged)
    making = [delivery.create(staged), *step("Tables", create, Sql("made on the first run."))]
    # Without a catalog the check reads the table itself, which must be there first.
    setup = checks + making if dialect.catalog else making + checks
    moving = refill_if_passed(delivery, staged, passed) if passed else delivery.refill(staged)
    return Plan(dialect, [*moving, delivery.count(staged)], leftovers + setup, finish=leftovers)


def refill_if_passed(delivery: Delivery, staged: Table, passed: Table) -> list[Statement]:
    statements = render(
        delivery.dialect,
        "predict/replace/refill_if_passed",
        table=delivery.table,
        columns=delivery.columns,
        staged=staged,
        passed=passed,
        or_rollback=Sql(delivery.dialect.transactions.or_rollback),
    )
    return step("Replace", [statements], REFILLING)
