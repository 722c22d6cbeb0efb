"""The plan of --append, live or as a script.

The batch is scored into a work table and checked there. Then, in one transaction, the earlier
predictions of its ids go and its rows are added.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from nbsql.data.columns import Table
from nbsql.predict.delivery import Delivery
from nbsql.predict.obstacles import obstacle_query, where_reads
from nbsql.predict.same_ids import SameIds
from nbsql.query.dialect import fail, in_message
from nbsql.query.plan import COUNT, Plan, drop, step
from nbsql.query.source import user_sql
from nbsql.query.sql import Piece, Sql, Statement, sql
from nbsql.query.stages import Query
from nbsql.query.templates import render, statement
from nbsql.query.writing import WritingDialect

TAKING_TURNS = Sql("wait for any other run that adds to this table.")
MAKING = Sql("made on the first run.")
MAKING_EARLY = Sql("made on the first run, from no rows, so that --where can read it.")


class Check(NamedTuple):
    purpose: Sql
    query: Sql  # which gives one row, or else stops


@dataclass(frozen=True)
class Append:
    delivery: Delivery
    scripted: bool  # or else the place has been checked already
    may_be_missing: bool

    def plan(self) -> Plan:
        dialect, table = self.dialect, self.table
        leftovers = drop(dialect, self.work_tables())
        setup = [
            *step("Lock", dialect.take_turn(table), TAKING_TURNS),
            *leftovers,
            *self.check_place(),
            *self.score_and_make_table(),
        ]
        ending = [*leftovers, *step("Lock", dialect.end_turn(table))]
        cleanup = [] if dialect.transactions.tables else ending
        slices = self.delivery.output.slices
        return Plan(dialect, self.move_rows(), setup, ending, cleanup, slices=slices)

    @property
    def dialect(self) -> WritingDialect:
        return self.delivery.dialect

    @property
    def table(self) -> Table:
        return self.delivery.table

    @property
    def batch(self) -> Table:
        return self.delivery.work_table("batch")

    @property
    def empty(self) -> Table | None:
        """The result of no rows, where the table must be made before any are scored."""
        is_needed = self.may_be_missing and where_reads(self.delivery.output.source, self.table)
        return self.delivery.work_table("empty") if is_needed else None

    @cached_property
    def same_ids(self) -> SameIds | None:
        ids = self.delivery.ids
        if not ids:
            return None
        return SameIds(self.dialect, self.table, self.batch, ids, types_checked=not self.scripted)

    def work_tables(self) -> list[Table]:
        tables = [self.batch, self.empty, self.passed, self.verdict]
        return [table for table in tables if table]

    # ---- The steps, in order ----

    def check_place(self) -> list[Statement]:
        if not (self.scripted and self.dialect.catalog):
            return []
        output = self.delivery.output
        query = obstacle_query(output, self.table, is_view=False, intent="append", stops=True)
        if self.passed:
            query = Query(self.dialect).create_table(self.passed, query)
        return step("Check", [query], Sql("add only to predictions, and never to the source."))

    def score_and_make_table(self) -> list[Statement]:
        delivery, same_ids = self.delivery, self.same_ids
        steps = [delivery.create(self.batch)]
        if same_ids:
            steps += self.checking(self.ids_name_one_row(same_ids))
        if self.empty:
            steps = self.make_table_early(self.empty) + steps
        elif self.may_be_missing:
            steps += step(
                "Create", self.dialect.create_missing_like(self.table, self.batch), MAKING
            )
        if self.scripted and not self.dialect.catalog:
            steps.append(delivery.probe_table())
        return steps

    def make_table_early(self, empty: Table) -> list[Statement]:
        dialect, output = self.dialect, self.delivery.output
        where = user_sql(output.source.options.where)
        assert where
        # The marks around the user's SQL keep this from matching anything else.
        create = Sql(output.query.create_table(empty, output.select).replace(where, "1 = 0"))
        steps = [create, *dialect.create_missing_like(self.table, empty)]
        return step("Create", steps, MAKING_EARLY)

    def move_rows(self) -> list[Statement]:
        dialect, same_ids = self.dialect, self.same_ids
        if same_ids is None:
            return [self.insert(), self.delivery.count(self.batch)]
        if not dialect.transactions.rows:
            check = self.checking(self.ids_are_new(same_ids))
            return [*check, self.insert(), self.delivery.count(self.batch)]
        locks = [dialect.lock_table(self.table)] if dialect.can(dialect.lock_table) else []
        earlier = same_ids.earlier_rows()
        return [
            *step("Lock", locks),
            statement(dialect, COUNT, "predict/append/count", batch=self.batch, earlier=earlier),
            self.delete(earlier),
            self.insert(),
            *self.checking(self.ids_were_kept(same_ids)),
            *self.undo_unless_passed(),
        ]

    def delete(self, earlier: Sql) -> Statement:
        return statement(
            self.dialect,
            "Append",
            "predict/append/delete",
            by_join=self.dialect.deletes_by_join,
            earlier=earlier,
            gate=self.gate(),
        )

    def insert(self) -> Statement:
        return statement(
            self.dialect,
            "Append",
            "predict/append/insert",
            or_rollback=self.or_rollback,
            table=self.table,
            columns=self.delivery.columns,
            options=self.dialect.insert_options,
            batch=self.batch,
            gate=self.gate(),
        )

    # ---- The checks of the ids ----

    def ids_name_one_row(self, same_ids: SameIds) -> Check:
        message = (
            "To append, the --id must be unique and never NULL."
            " Add a column to it, or leave those rows out with --where."
        )
        query = self.insisting(same_ids.bad_ids(), 0, message)
        return Check(Sql("each id names one row."), query)

    def ids_are_new(self, same_ids: SameIds) -> Check:
        message = (
            f"The table {in_message(self.table)} has some of these ids, and {self.dialect.name} has"
            " no transaction in which to replace their rows safely. Nothing was added. Leave them"
            " out with --where, or score all rows with --replace."
        )
        query = self.insisting(same_ids.earlier_rows(), 0, message)
        return Check(Sql("no row needs replacing, which a failure could leave half done."), query)

    def ids_were_kept(self, same_ids: SameIds) -> Check:
        message = (
            "The table would not keep each --id once and unchanged."
            " Check its column types, triggers and row security."
        )
        written = sql("(SELECT COUNT(*) FROM {})", self.dialect.identifier(self.batch))
        query = self.insisting(same_ids.earlier_rows(), written, message)
        return Check(Sql("the next run will find these rows again."), query)

    def insisting(self, rows: Sql, expected: Piece, message: str) -> Sql:
        refusal = fail(self.dialect, message, Sql("n"))
        return render(
            self.dialect, "predict/append/check", rows=rows, expected=expected, refusal=refusal
        )

    def checking(self, check: Check) -> list[Statement]:
        query = check.query
        if self.passed:
            query = Query(self.dialect).insert_into(self.passed, [Sql("obstacle")], query)
        return step("Check", [query], check.purpose)

    # ---- For a client that carries on after an error, and could still commit ----

    @property
    def passed(self) -> Table | None:
        """A table that gets a row from each check that passes."""
        is_needed = self.scripted and self.dialect.transactions.survive_errors
        return self.delivery.work_table("passed") if is_needed else None

    @property
    def or_rollback(self) -> Sql:
        return Sql(self.dialect.transactions.or_rollback if self.scripted else "")

    @property
    def verdict(self) -> Table | None:
        """A table whose constraint undoes the transaction, where one can."""
        is_needed = self.passed and self.or_rollback and self.same_ids
        return self.delivery.work_table("verdict") if is_needed else None

    def have_passed(self, passed: Table, checks: int) -> Sql:
        return sql("(SELECT COUNT(*) FROM {}) = {}", self.dialect.identifier(passed), checks)

    def gate(self) -> Sql | None:
        """No row is touched unless the place has passed its check, and the ids theirs."""
        if not self.passed:
            return None
        return self.have_passed(self.passed, checks=2 if self.same_ids else 1)

    def undo_unless_passed(self) -> list[Statement]:
        if not self.passed:
            return []
        dialect, all_passed = self.dialect, self.have_passed(self.passed, checks=3)
        if self.verdict:
            undo = statement(
                dialect,
                "Check",
                "predict/append/undo_unless_passed",
                verdict=self.verdict,
                or_rollback=self.or_rollback,
                all_passed=all_passed,
            )
        else:
            undo = statement(
                dialect,
                "Check",
                "storage/commit_if_complete",
                info=self.passed,
                is_incomplete=sql("NOT ({})", all_passed),
            )
        return [undo]
