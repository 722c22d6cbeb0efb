"""The plans that put a result into a table or a view, once it is known what is there."""

from dataclasses import dataclass

from nbsql.data.columns import Column, Table
from nbsql.predict.outputs import Output
from nbsql.query.plan import COUNT, Plan, drop, step
from nbsql.query.sql import Sql, Statement, finish
from nbsql.query.stages import Query, select_from
from nbsql.query.templates import render, statement
from nbsql.query.writing import WritingDialect, writable

REFILLING = Sql("the table itself stays, with its grants, indexes, row security and views.")
TWINNING = Sql("a copy of the table is filled, and takes its name in one step.")


@dataclass(frozen=True)
class Delivery:
    output: Output
    table: Table  # or view

    @property
    def dialect(self) -> WritingDialect:
        return writable(self.output.source.dialect)

    @property
    def columns(self) -> list[Sql]:
        return [self.dialect.identifier(name) for name in self.output.names]

    @property
    def ids(self) -> list[Column]:
        """The result's first columns, under the names that they have there."""
        return self.output.columns[: len(self.output.source.ids)]

    def work_table(self, purpose: str) -> Table:
        return self.dialect.work_table(self.table, purpose)

    def as_view(self, replacing: bool) -> Plan:
        body = step(
            "View", self.output.query.create_view(self.table, self.output.select, replacing)
        )
        return Plan(self.dialect, body, writes=len(body) > 1)

    def as_new_table(self, replacing: bool = False) -> Plan:
        """`replacing` drops the old table, but only once the result is complete."""
        dialect, table, slices = self.dialect, self.table, self.output.slices
        if not dialect.transactions.tables:
            return self.by_renaming(replacing)
        if not replacing:
            return Plan(dialect, [self.create(table), self.count(table)], slices=slices)
        staged = self.work_table("new")
        copy = Query(dialect).create_table(table, select_from(dialect.identifier(staged)))
        swap = [*drop(dialect, [table]), finish("Replace", copy), self.count(table)]
        leftovers = drop(dialect, [staged])
        return Plan(dialect, [self.create(staged)], leftovers, swap + leftovers, slices=slices)

    def by_renaming(self, replacing: bool) -> Plan:
        dialect, table = self.dialect, self.table
        new, old = self.work_table("new"), self.work_table("old")
        if replacing and dialect.can(dialect.swap_tables):
            swap = step("Replace", [dialect.swap_tables(table, new, old)]) + drop(dialect, [old])
        else:
            swap = drop(dialect, [table] if replacing else [])
            swap += step("Rename", [dialect.rename_table(new, table)])
        leftovers = drop(dialect, [new, old])
        body = [self.create(new), self.count(new)]
        return Plan(dialect, body, setup=leftovers, finish=swap, cleanup=leftovers, writes=False)

    def as_refill(self) -> Plan:
        """Puts the result in the place of the rows of a table that has its columns."""
        dialect, output, source = self.dialect, self.output, self.output.source
        if dialect.can(dialect.create_twin):
            return self.by_twin()
        reads_only_its_table = source.table and not (source.facts.indirect or source.options.where)
        if output.slices or (dialect.tuning.refills_in_one_step and reads_only_its_table):
            fill = output.query.insert_into(self.table, self.columns, output.select)
            body = [*self.refill(None), finish(output.step, fill), self.count(self.table)]
            return Plan(dialect, body, slices=output.slices)
        staged = self.work_table("new")
        leftovers = drop(dialect, [staged])
        return Plan(
            dialect,
            setup=[*leftovers, self.create(staged)],
            body=[*self.refill(staged), self.count(staged)],
            finish=leftovers,
            cleanup=[] if dialect.transactions.tables else leftovers,
        )

    def by_twin(self) -> Plan:
        twin, output = self.work_table("twin"), self.output
        fill = finish(output.step, output.query.insert_into(twin, self.columns, output.select))
        body = [*self.exchange_for_twin(fill), self.count(self.table)]
        return Plan(self.dialect, body, cleanup=drop(self.dialect, [twin]))

    def create(self, table: Table) -> Statement:
        """The one statement that writes the result."""
        return finish(self.output.step, self.output.query.create_table(table, self.output.select))

    def refill(self, staged: Table | None) -> list[Statement]:
        """Empties the table, and fills it from `staged` if there is one."""
        dialect, table = self.dialect, self.table
        if staged and dialect.can(dialect.create_twin):
            rows = select_from(dialect.identifier(staged))
            fill = Query(dialect).insert_into(self.work_table("twin"), self.columns, rows)
            return self.exchange_for_twin(finish("Replace", fill))
        if staged and dialect.can(dialect.insert_overwrite):
            source = self.output.source.rows()
            rows = render(dialect, "predict/replace/overwriting_rows", staged=staged, source=source)
            return step("Replace", [dialect.insert_overwrite(table, self.columns, rows)], REFILLING)
        steps = [dialect.lock_table(table)] if dialect.can(dialect.lock_table) else []
        steps.append(dialect.delete_all(table))
        if staged:
            rows = select_from(dialect.identifier(staged))
            steps.append(Query(dialect).insert_into(table, self.columns, rows))
        return step("Replace", steps, REFILLING)

    def exchange_for_twin(self, fill: Statement) -> list[Statement]:
        """Without a transaction, emptying the table itself could lose the old predictions."""
        dialect, table, twin = self.dialect, self.table, self.work_table("twin")
        making = [dialect.drop_table(twin), dialect.create_twin(twin, table)]
        exchange = [dialect.exchange_tables({twin: table}), dialect.drop_table(twin)]
        return [*step("Replace", making, TWINNING), fill, *step("Replace", exchange)]

    def probe_table(self) -> Statement:
        """Fails unless the table has the result's columns, for an engine without a catalog."""
        template = "predict/replace/probe_table"
        return statement(self.dialect, "Check", template, table=self.table, columns=self.columns)

    def count(self, table: Table) -> Statement:
        return statement(self.dialect, COUNT, "predict/replace/count", table=table)
