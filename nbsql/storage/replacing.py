"""The plan that replaces the contents of a model's tables, all or nothing.

Tables are emptied and refilled, never dropped, so that views and grants survive.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from nbsql.data.columns import Table
from nbsql.model.parameters import MOST_CLASSES
from nbsql.model.spec import Spec
from nbsql.pipeline.priors import priors
from nbsql.pipeline.shape import PRIOR_COLUMNS, WEIGHT_COLUMNS, Shape, names_in
from nbsql.pipeline.weights import Counted, weights
from nbsql.query.dialect import fail
from nbsql.query.plan import Plan, drop, step
from nbsql.query.sql import Sql, Statement, finish, sql
from nbsql.query.stages import Query
from nbsql.query.templates import render, statement
from nbsql.storage.tables import ModelTables
from nbsql.storage.versions import KNOWN_VERSIONS

# For each table, columns of which every row has at least one.
NEVER_ALL_NULL = {
    "info": Sql("detail, kind, item"),
    "bins": Sql("centre, low, high"),
    "attrclass": Sql("squares, total, freq"),
    "priors": Sql("class_rank, freq, probability"),
    "weights": Sql("curve, mean, weight"),
}


@dataclass(frozen=True, kw_only=True)
class Replacement:
    """`bins`, `counts`, `learned` and `info` are INSERTs. The rest follows from the counts."""

    tables: ModelTables
    spec: Spec
    counts: Sequence[Sql]
    bins: Sequence[Sql] = ()
    learned: Sequence[Sql] = ()  # weights that do not follow from the counts
    info: Sequence[Sql] = ()  # with none, the bins and the info stay as they are
    first: Sequence[Statement] = ()  # before anything is deleted
    overwrite: bool = True  # even a model of another table or target
    scripted: bool = False  # nobody has checked the rows or the tables, so the SQL does
    sizes: Mapping[str, int] = field(default_factory=dict)  # rows, of tables filled from constants

    def plan(self) -> Plan:
        tables, dialect = self.tables, self.tables.dialect
        if dialect.transactions.rows:
            lock = tables.lock(
                Sql("one writer at a time. Readers see the old model until the commit.")
            )
            body = [*lock, *self.first, *self.empty(), *self.fill(), *self.undo_if_incomplete()]
            return Plan(dialect, body, setup=tables.create_missing())

        leftovers = drop(dialect, tables.written.values())
        # A script cannot ask whose tables it is about to drop, so it reads our columns from them.
        setup = tables.create_missing() + tables.probe() if self.scripted else []
        setup += leftovers + tables.create_new(tables.written)
        body = [*self.first, *self.check_owner(), *self.fill()]
        return Plan(dialect, body, setup, finish=self.swap(), cleanup=leftovers)

    def swap(self) -> list[Statement]:
        tables, dialect = self.tables, self.tables.dialect
        if self.scripted and dialect.can(dialect.exchange_tables):  # a script has made all five
            return tables.exchange()
        renames = [
            dialect.rename_table(tables.written[part], to) for part, to in tables.parts.items()
        ]
        return drop(dialect, reversed(tables.parts.values())) + step("Rename", renames)

    def is_foreign(self) -> Sql | None:
        """Whether a row of the info table shows a model that is not to be replaced."""
        if self.overwrite:
            return None
        return render(
            self.tables.dialect,
            "storage/is_foreign",
            versions=KNOWN_VERSIONS,
            source=self.spec.source,
            target=self.spec.target,
        )

    def is_ours(self) -> Sql | None:
        """True for every row of the info table, or else it stops the statement."""
        is_foreign = self.is_foreign()
        if is_foreign is None:
            return None
        message = "That model is of another table, target or format. Add --replace to overwrite it."
        refusal = fail(self.tables.dialect, message, Sql("seq"))
        return sql("CASE WHEN {}\n  THEN {} ELSE 1 END = 1", is_foreign, refusal)

    def check_owner(self) -> list[Statement]:
        is_ours, info = self.is_ours(), self.tables.parts["info"]
        if not (is_ours and self.scripted):
            return []
        dialect = self.tables.dialect
        return [statement(dialect, "Replace", "storage/check_owner", info=info, is_ours=is_ours)]

    def empty(self) -> list[Statement]:
        parts = ["attrclass", "priors", "weights"]
        if self.info:
            parts = ["info", "bins", *parts]
        deletes = []
        for part in parts:
            always = (
                sql("COALESCE({}) IS NOT NULL", NEVER_ALL_NULL[part]) if self.scripted else None
            )
            if part == "info":
                always = self.is_ours() or always
            if not always and self.tables.dialect.delete_needs_where:
                always = Sql("TRUE")
            table = self.tables.parts[part]
            deletes.append(
                render(self.tables.dialect, "storage/delete", table=table, always=always)
            )
        purpose = Sql(
            "these take every row. Naming our columns makes them fail on any other table."
        )
        return step("Replace", deletes, purpose if self.scripted else None)

    def fill(self) -> list[Statement]:
        dialect, written = self.tables.dialect, self.tables.written
        counted = Counted(
            counts=dialect.identifier(written["attrclass"]),
            priors=dialect.identifier(written["priors"]),
        )
        shares = priors(Query(dialect), self.spec, counted.counts)
        return [
            *step("Bins", self.bins),
            *step("AttrClass", self.counts),
            finish("Priors", shares.insert_into(written["priors"], names_in(PRIOR_COLUMNS))),
            *self.check_classes(written["priors"]),
            *step("Weights", self.learned or [self.weights_from(counted)]),
            *step(
                "Info",
                self.info,
                Sql("what nbsql needs to open the model. Other SQL checks its layout digests."),
            ),
        ]

    def weights_from(self, counted: Counted) -> Sql:
        query = weights(Query(self.tables.dialect), self.spec, counted)
        columns = names_in(Shape.of(self.spec).only(WEIGHT_COLUMNS))
        return query.insert_into(self.tables.written["weights"], columns)

    def check_classes(self, table: Table) -> list[Statement]:
        if not self.scripted:
            return []
        dialect = self.tables.dialect
        message = f"The rows are empty, or do not hold from 2 to {MOST_CLASSES} classes."
        check = render(
            dialect,
            "storage/check_classes",
            priors=table,
            most=MOST_CLASSES,
            refusal=fail(dialect, message, Sql("n")),
        )
        return [finish("Check", check)]

    def undo_if_incomplete(self) -> list[Statement]:
        dialect, parts = self.tables.dialect, self.tables.parts
        if not (
            self.scripted and (dialect.client.carries_on or dialect.transactions.survive_errors)
        ):
            return []
        is_incomplete = render(
            dialect,
            "storage/is_incomplete",
            tables=parts,
            most=MOST_CLASSES,
            sizes=self.sizes,
            is_foreign=self.is_foreign(),
        )
        template = "undo_if_incomplete" if dialect.client.carries_on else "commit_if_complete"
        check = render(
            dialect,
            f"storage/{template}",
            info=parts["info"],
            is_incomplete=is_incomplete,
            or_rollback=Sql(dialect.transactions.or_rollback),
        )
        return [finish("Check", check)]
