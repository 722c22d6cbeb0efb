"""The five tables of a model: their names, their columns, and the SQL that makes and reads them."""

from dataclasses import dataclass
from typing import Self

from nbsql.data.columns import ExactName, OwnName, Table
from nbsql.pipeline.shape import (
    BIN_COLUMNS,
    COUNT_COLUMNS,
    PRIOR_COLUMNS,
    WEIGHT_COLUMNS,
    names_in,
)
from nbsql.query.constants import Columns
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import case
from nbsql.query.facts import ColumnType
from nbsql.query.plan import Plan, drop, step
from nbsql.query.source import Source
from nbsql.query.sql import Sql, Statement, finish, join, sql
from nbsql.query.templates import render, statement
from nbsql.query.writing import WritingDialect, writable

INFO_COLUMNS: Columns = {
    "seq": "integer",
    "item": "text",
    "name": "text",
    "kind": "text",
    "detail": "long text",
}
PARTS: dict[str, Columns] = {
    "bins": BIN_COLUMNS,
    "attrclass": COUNT_COLUMNS,
    "priors": PRIOR_COLUMNS,
    "weights": WEIGHT_COLUMNS,
    "info": INFO_COLUMNS,  # last, because a model without it does not open
}


def default_name(source: Source) -> Table:
    return Table((f"nb_{source.table.name if source.table else 'query'}",))


@dataclass(frozen=True)
class ModelTables:
    dialect: WritingDialect
    name: Table

    @classmethod
    def of(cls, dialect: Dialect, name: Table) -> Self:
        return cls(writable(dialect, "Keep the model in a file: --model NAME.json"), name)

    def named(self, suffix: str) -> dict[str, Table]:
        stem = self.name.name
        spelt = ExactName if isinstance(stem, ExactName) else OwnName
        return {part: self.name.renamed(spelt(f"{stem}_{part}{suffix}")) for part in PARTS}

    @property
    def parts(self) -> dict[str, Table]:
        return self.named("")

    @property
    def written(self) -> dict[str, Table]:
        """Without transactions, a model is written to new tables that then take their place."""
        return self.parts if self.dialect.transactions.rows else self.named("_nbsql_new")

    def type_name(self, type: ColumnType) -> Sql:
        types = self.dialect.types
        names = {"text": types.key, "long text": types.long_text, "double": types.double}
        return Sql(names.get(type, "INTEGER"))

    def definition(self, part: str) -> Sql:
        dialect = self.dialect
        # A script relies on these constraints to undo itself, and to keep two writers apart.
        constrained = part == "info" and dialect.transactions.rows and dialect.enforces_keys
        columns = []
        for name, type in PARTS[part].items():
            required = " NOT NULL" if constrained and name in ("seq", "item") else ""
            columns.append(Sql(f"{name} {self.type_name(type)}{required}"))
        if constrained:
            columns.append(Sql("PRIMARY KEY (seq)"))
        else:
            columns += dialect.index_definitions(
                Sql("class" if part == "priors" else "attribute, val")
            )
        return sql("({})", join(columns))

    def create_missing(self) -> list[Statement]:
        definitions = {table: self.definition(part) for part, table in self.parts.items()}
        return step(
            "Tables", self.dialect.create_missing(definitions), Sql("made on the first run.")
        )

    def create_new(self, tables: dict[str, Table]) -> list[Statement]:
        creates = [
            self.dialect.create_table(table, self.definition(part))
            for part, table in tables.items()
        ]
        return step("Tables", creates, Sql("new ones, to work in."))

    def probes(self) -> list[Sql]:
        return [
            render(self.dialect, "storage/probe", table=table, columns=names_in(PARTS[part]))
            for part, table in self.parts.items()
        ]

    def probe(self) -> list[Statement]:
        purpose = Sql("stop here if a table of these names is not a model's.")
        return step("Tables", self.probes(), purpose)

    def lock(self, purpose: Sql = Sql("one writer at a time.")) -> list[Statement]:
        lock = self.dialect.lock_model(self.parts["info"])
        return step("Replace", [lock], purpose) if lock and self.dialect.transactions.rows else []

    def exchange(self) -> list[Statement]:
        """Puts the written tables in the place of the five that are there."""
        partners = {self.written[part]: table for part, table in self.parts.items()}
        exchange = finish("Rename", self.dialect.exchange_tables(partners))
        return [exchange, *drop(self.dialect, partners)]

    def drop(self) -> Plan:
        tables = [*reversed(self.parts.values()), *self.written.values()]
        return Plan(self.dialect, body=(), setup=drop(self.dialect, dict.fromkeys(tables)))

    def read(self, whole: bool = True, probing: bool = False) -> Statement:
        """The rows that storage/table_format.py parses. Unless `whole`, only those of the spec."""
        probes = self.probes() if probing else []
        return statement(
            self.dialect, "Model", "storage/read", tables=self.parts, whole=whole, probes=probes
        )

    def export(self) -> Statement:
        """The same rows as lines of text, which storage/file_format.py parses."""
        dialect = self.dialect
        fields = [dialect.integer_text(Sql("part")), dialect.integer_text(Sql("COUNT(*) OVER ()"))]
        texts = {Sql(name): dialect.hex(Sql(name)) for name in ("t1", "t2", "t3", "t4")}
        numbers = {Sql(name): dialect.full_float_text(Sql(name)) for name in ("n1", "n2", "n3")}
        for name, text in (texts | numbers).items():
            fields.append(case([(sql("{} IS NULL", name), Sql("'-'"))], otherwise=text))
        line = dialect.literal("nbsql")
        for field in [*fields, dialect.literal("end")]:
            line = dialect.concat(line, dialect.concat(dialect.literal(":"), field))
        return finish(
            "Model", render(dialect, "storage/export", line=line, model=self.read().marked)
        )
