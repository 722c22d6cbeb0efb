"""A Plan is finished statements. A session runs it, or `script` prints it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from nbsql.data.columns import Table
from nbsql.query.dialect import Dialect
from nbsql.query.sql import Statement
from nbsql.query.templates import render, statements

COUNT = "Count"  # the stage of the statement that tells how many rows a plan wrote


@dataclass(frozen=True)
class Plan:
    dialect: Dialect
    body: Sequence[Statement]
    setup: Sequence[Statement] = ()  # DDL, which not every engine can roll back
    finish: Sequence[Statement] = ()
    cleanup: Sequence[Statement] = ()  # after a failure, where DDL is not rolled back
    writes: bool = True  # the body needs a transaction
    # Scratch tables that the body reads, and what fills each. Only a live session has them.
    slices: Mapping[Table, Statement] = field(default_factory=dict)

    def phases(self) -> tuple[list[Statement], list[Statement], list[Statement]]:
        """The statements before the transaction, inside it, and after it."""
        everything = [*self.setup, *self.body, *self.finish]
        if not self.writes or not self.dialect.transactions:
            return everything, [], []
        if self.dialect.transactional_ddl:
            return [], everything, []
        return list(self.setup), list(self.body), list(self.finish)


def drop(dialect: Dialect, tables: Iterable[Table], view: bool = False) -> list[Statement]:
    tables = list(tables)
    return statements(dialect, "store/drop", tables=tables, view=view) if tables else []


def scratch_table(dialect: Dialect, beside: Table, purpose: str) -> Table:
    """A table that only one run needs: a temporary one, or else one with a name reserved for it."""
    if dialect.temporary or dialect.temporary_prefix:
        return Table((*dialect.temporary, f"{dialect.temporary_prefix}nbsql_{purpose}"))
    return beside.renamed(f"{beside.name[:50]}_nbsql_{purpose}")


def script(
    plan: Plan, job: str, reads: Sequence[object], writes: Sequence[object], replace: bool = False
) -> str:
    dialect = plan.dialect
    before, inside, after = plan.phases()
    if inside:
        opening, closing = (
            statements(dialect, "store/bracket", opening=side) for side in (True, False)
        )
        inside = [*opening, *inside, *closing]
    # A lone SELECT gets no preamble, so that it can be pasted into a view or a dbt model.
    framed = bool(writes)
    facts = {"reads": reads, "writes": writes, "replace": replace}
    text = str(render(dialect, "script", job=job, preamble=framed and dialect.preamble, **facts))
    previous = "\n"
    for step in (*before, *inside, *after):
        text += "\n\n" if step.sql.startswith("--") or "\n" in previous else "\n"
        text += step.sql + ("\n/" if step.sql.endswith(";") else ";")  # a PL/SQL block ends in /
        text += f"\n{dialect.batch_end}" if step.ends_batch else ""
        previous = "\n" if step.sql.count("\n") > 6 else ""
    return text + (f"\n{dialect.batch_end}\n" if framed and dialect.batch_end else "\n")
