"""The plans that put a result into a table or a view."""

from collections.abc import Sequence
from dataclasses import replace

from nbsql.data.columns import Table
from nbsql.errors import Error
from nbsql.options import Destination
from nbsql.predict.obstacles import REASONS, obstacle_query, tables_read
from nbsql.predict.outputs import Output
from nbsql.query.script import Plan, drop, scratch_table
from nbsql.query.source import Source
from nbsql.query.sql import Sql, Statement
from nbsql.query.templates import finish, quoted, statements

CHECK_REMARK = Sql("-- Check: replace only predictions, and never what is being read.\n")


def refuse_named_source(
    source: Source, table: Table, replacing: bool, model_tables: Sequence[Table]
) -> None:
    """What the names alone give away, before any catalog is read."""
    read = tables_read(source) if replacing else filter(None, [source.table])
    if any(table.may_be(other) for other in (*read, *model_tables)):
        raise Error(f"{table} {REASONS['read']}")


def scripted(output: Output, destination: Destination, model_tables: Sequence[Table]) -> Plan:
    """A plan that does not know what is there, and so checks when it runs."""
    source, dialect = output.source, output.source.dialect
    place = destination.into or destination.view
    if not place:
        return Plan(dialect, [source.query(output.stage, output.select)], writes=False)
    table = Table.parse(place)
    refuse_named_source(source, table, destination.replace, model_tables)
    if destination.view:
        return scripted_view(output, table, destination.replace)
    if not destination.replace:
        plan = created(output, table)
        return replace(plan, setup=[*check(output, table, "table", replacing=False), *plan.setup])
    if not dialect.empty:
        plan = created(output, table, replacing=True)
        return replace(plan, setup=[*check(output, table, "table", replacing=True), *plan.setup])
    return scripted_refill(output, table)


def check(
    output: Output, table: Table, kind: str, replacing: bool, passed: Table | None = None
) -> list[Statement]:
    """A statement that stops a script at an obstacle. If it finds none, it creates `passed`."""
    dialect = output.source.dialect
    if not replacing and not dialect.search_path:
        return []  # CREATE itself fails if the name is taken
    if not dialect.catalog:
        facts = {"kind": kind, "telltales": output.telltales, "names": output.names}
        return statements(dialect, "replace/probe", table=table, **facts)
    query = obstacle_query(output, table, kind, replacing, stops=True)
    if passed:
        query = Source(dialect).sql(query, create=passed)
    return [finish("Check", CHECK_REMARK + query if replacing else query)]


def view(output: Output, table: Table, replacing: bool) -> Plan:
    dialect, select = output.source.dialect, output.source.sql(output.select)
    body = statements(dialect, "store/view", view=table, select=select, replace=replacing)
    return Plan(dialect, body, writes=len(body) > 1)


def scripted_view(output: Output, table: Table, replacing: bool) -> Plan:
    dialect, plan = output.source.dialect, view(output, table, replacing)
    if not (replacing and dialect.or_rollback):
        checks = check(output, table, "view", replacing)
        if dialect.batch_end and checks:  # CREATE VIEW must start its batch
            checks = [replace(each, ends_batch=True) for each in checks]
        # Inside a transaction, a failed check also stops a client that carries on.
        in_transaction = plan.writes or (dialect.transactional_ddl and not dialect.batch_end)
        return replace(plan, setup=checks, writes=in_transaction)
    passed, verdict = (scratch_table(dialect, table, purpose) for purpose in ("ok", "verdict"))
    undo = statements(dialect, "replace/undo_unless", passed=passed, verdict=verdict)
    leftovers = drop(dialect, [passed, verdict])
    checks = check(output, table, "view", replacing, passed)
    return replace(plan, setup=[*leftovers, *checks], finish=[*undo, *leftovers])


def scripted_refill(output: Output, table: Table) -> Plan:
    dialect = output.source.dialect
    staged = scratch_table(dialect, table, "new")
    passed = scratch_table(dialect, table, "ok") if dialect.survives_errors else None
    leftovers = drop(dialect, filter(None, [staged, passed]))
    checks = check(output, table, "table", True, passed)
    making = [
        *filled(output, staged).body,
        *statements(dialect, "replace/create_like", table=table, staged=staged),
    ]
    # Without a catalog the check reads the table itself, which must be there first.
    setup = [*checks, *making] if dialect.catalog else [*making, *checks]
    body = [*refill(output, table, staged, passed), *count(output, staged)]
    return Plan(dialect, body, [*leftovers, *setup], leftovers)


def refilled(output: Output, table: Table) -> Plan:
    """Puts the result in the place of the rows of a table that has its columns."""
    source, dialect = output.source, output.source.dialect
    reads_only_its_table = source.table and not (source.indirect or source.options.where)
    if source.slices or (dialect.refills_in_one_step and reads_only_its_table):
        plan = filled(output, table, exists=True)
        return replace(plan, body=[*refill(output, table), *plan.body, *count(output, table)])
    staged = scratch_table(dialect, table, "new")
    leftovers = drop(dialect, [staged])
    body = [*refill(output, table, staged), *count(output, staged)]
    setup = [*leftovers, *filled(output, staged).body]
    return Plan(dialect, body, setup, leftovers, [] if dialect.transactional_ddl else leftovers)


def created(output: Output, table: Table, replacing: bool = False) -> Plan:
    """A new table. `replacing` drops the old one, but only once the result is complete."""
    dialect = output.source.dialect
    if dialect.transactional_ddl and not replacing:
        plan = filled(output, table)
        return replace(plan, body=[*plan.body, *count(output, table)])
    if dialect.transactional_ddl:
        staged = scratch_table(dialect, table, "new")
        plan, blank = filled(output, staged), Source(dialect)
        copy = blank.sql(blank.select(["*"], quoted(dialect, staged)), create=table)
        swap = [*drop(dialect, [table]), finish("Replace", copy), *count(output, table)]
        return replace(plan, setup=drop(dialect, [staged]), finish=swap + drop(dialect, [staged]))
    new, old = (scratch_table(dialect, table, age) for age in ("new", "old"))
    if dialect.swap and replacing:
        swap = statements(dialect, "store/swap", table=table, new=new, old=old)
        swap += drop(dialect, [old])
    else:
        swap = drop(dialect, [table] if replacing else [])
        swap += statements(dialect, "store/rename", names={new: table})
    leftovers = drop(dialect, [new, old])
    body = [*filled(output, new).body, *count(output, new)]
    return Plan(dialect, body, leftovers, swap, leftovers, writes=False)


def filled(output: Output, table: Table, exists: bool = False) -> Plan:
    """The one statement that writes the result, and the slices that it gathers."""
    source, select, slices = output.source, output.select, {}
    for number, first in enumerate(source.slices, 1):
        scratch = Table((f"nbsql_slice{number}", "nbsql_slice"))
        sql = replace(source, stages=(first, *source.stages)).sql(select, create=scratch)
        slices[scratch] = finish(output.stage, sql)
    if slices:
        source, select = replace(source, stages=()), source.render("score/slices", tables=slices)
    if exists:
        names = [quoted(source.dialect, Table((name,))) for name in output.names]
        sql = source.sql(select, insert=table, names=names)
    else:
        sql = source.sql(select, create=table)
    return Plan(source.dialect, [finish(output.stage, sql)], slices=slices)


def refill(
    output: Output, table: Table, staged: Table | None = None, passed: Table | None = None
) -> list[Statement]:
    """Empties the table, and fills it from `staged` if there is one."""
    facts = {"table": table, "staged": staged, "passed": passed, "names": output.names}
    rows = output.source.user_rows()
    return statements(output.source.dialect, "replace/refill", rows=rows, **facts)


def count(output: Output, table: Table) -> list[Statement]:
    return statements(output.source.dialect, "replace/count", table=table)
