"""How an engine spells what nbsql writes. Every engine with a file of its own starts from here."""

from collections.abc import Mapping, Sequence
from typing import override

from nbsql.data.columns import OwnName, Table
from nbsql.errors import Error
from nbsql.query.dialect import CONTROL, Dialect, optional
from nbsql.query.facts import ConstantsStyle, Limits, Tuning, Types
from nbsql.query.sql import Sql, indent, join, sql, unmarked

MOST_ARGUMENTS = 100


class WritingDialect(Dialect, adds_facts=True):
    types = Types()
    limits = Limits()
    tuning = Tuning()

    mangled = CONTROL
    constants_style: ConstantsStyle = "values"
    can_delete = True  # or else a table can only be swapped for another
    deletes_by_join = (
        False  # DELETE t FROM ... JOIN, where (a, b) IN (SELECT ...) is slow or lacking
    )
    compares_rows = True  # it takes (a, b) IN (SELECT a, b ...)
    delete_needs_where = False
    insert_options = Sql()  # after an INSERT's columns
    enforces_keys = True  # or else a PRIMARY KEY is of no use, or is refused
    has_search_path = False  # a bare name can mean a table outside the schema that CREATE uses
    views_look_beside_them = False  # a name in a view is completed from the view's own schema
    table_options = Sql()  # of each new table
    temporary_schema: tuple[str, ...] = ()  # if nbsql uses temporary tables
    catalog: str | None = None  # the folder of sql/engines that says what --replace would replace
    current_schema = Sql("CURRENT_SCHEMA")
    recursive = Sql("RECURSIVE")  # after WITH
    now = Sql("CURRENT_TIMESTAMP")  # which `timestamp_seconds` reads alike in any time zone

    # ---- What most engines spell otherwise than the standard ----

    @override
    def quote_text(self, text: str) -> Sql:
        return Sql("'" + text.replace("'", "''") + "'")

    @override
    def to_text(self, x: Sql) -> Sql:
        return sql("CAST({} AS VARCHAR)", x)

    @override
    def trim_spaces(self, text: Sql) -> Sql:
        return sql("RTRIM({})", text)

    @override
    def decimal_text(self, x: Sql) -> Sql:
        return self.to_text(sql("CAST({} AS DECIMAL(38, 18))", x))

    @override
    def hex(self, text: Sql) -> Sql:
        return sql("HEX({})", text)

    @override
    def is_true(self, x: Sql) -> Sql:
        return x

    @override
    def parse_number(self, text: Sql) -> Sql:
        return sql("TRY_CAST(TRIM({}) AS DOUBLE)", text)

    @override
    def mod(self, x: Sql, divisor: int) -> Sql:
        return sql("({} % {})", x, divisor)

    @override
    def greatest(self, items: Sequence[Sql]) -> Sql:
        return in_calls(Sql("GREATEST"), items)

    @override
    def least(self, items: Sequence[Sql]) -> Sql:
        return in_calls(Sql("LEAST"), items)

    @override
    def first_rows(self, relation: Sql, count: int) -> Sql:
        return sql("SELECT * FROM {} t LIMIT {}", relation, count)

    @override
    def firm_barrier(self, width: int) -> Sql:
        return self.barrier

    def count_roughly(self, x: Sql) -> Sql:
        """About how many different values there are, in little memory. Only metered engines."""
        return sql("APPROX_COUNT_DISTINCT({})", x)

    # ---- Writing ----

    def full_float_text(self, x: Sql) -> Sql:
        """All 17 digits."""
        return self.to_text(x)

    def name_as_text(self, table: Table) -> Sql:
        """For a function that takes a quoted name."""
        return self.literal(unmarked(self.identifier(table)))

    def catalog_schema(self, table: Table) -> Sql:
        """The table's schema, as the engine's own templates compare it."""
        return self.literal(table.schema[-1]) if table.schema else self.current_schema

    def catalog_entry(self, table: Table) -> Sql:
        """What the engine's own templates find a table by."""
        return self.name_as_text(table)

    def work_table(self, beside: Table, purpose: str) -> Table:
        """A table that only one run needs: a temporary one, or one with a name reserved for it."""
        if self.temporary_schema:
            return Table((*self.temporary_schema, f"nbsql_{purpose}"))
        return beside.renamed(OwnName(f"{beside.name[:50]}_nbsql_{purpose}"))

    def create_table(self, table: Table, definition: Sql) -> Sql:
        """`definition` is the columns in brackets, or AS and a query."""
        is_temporary = self.temporary_schema and table.schema == self.temporary_schema
        what = Sql("TEMPORARY TABLE" if is_temporary else "TABLE")
        return sql("CREATE {} {} {}", what, self.identifier(table), self.with_options(definition))

    def with_options(self, definition: Sql) -> Sql:
        """They follow a list of columns, but come before a query."""
        parts = [definition, self.table_options]
        return join(filter(None, reversed(parts) if definition.startswith("AS") else parts), " ")

    def create_missing(self, definitions: dict[Table, Sql]) -> list[Sql]:
        """The statements that create those of these tables that do not exist."""
        return [
            sql("CREATE TABLE IF NOT EXISTS {} {}", self.identifier(table), self.with_options(each))
            for table, each in definitions.items()
        ]

    def create_missing_like(self, table: Table, original: Table) -> list[Sql]:
        no_rows = sql("AS SELECT * FROM {} WHERE 1 = 0", self.identifier(original))
        return self.create_missing({table: no_rows})

    def create_from(self, table: Table, stages: Sequence[Sql], select: Sql) -> Sql:
        return self.create_table(table, sql("AS\n{}", with_stages(stages, select)))

    def insert_from(self, into: Sql, stages: Sequence[Sql], select: Sql) -> Sql:
        """`into` is a table and its columns."""
        return sql("INSERT INTO {}{}\n{}", into, self.insert_options, with_stages(stages, select))

    def create_view(self, view: Table, query: Sql, replacing: bool) -> list[Sql]:
        create = Sql("CREATE OR REPLACE" if replacing else "CREATE")
        return [sql("{} VIEW {} AS\n{}", create, self.identifier(view), query)]

    def index_definitions(self, columns: Sql) -> list[Sql]:
        """More of a table's definition, where joins on these columns need an index."""
        return []

    def drop_table(self, table: Table) -> Sql:
        return sql("DROP TABLE IF EXISTS {}", self.identifier(table))

    def rename_table(self, old: Table, new: Table) -> Sql:
        return sql("ALTER TABLE {} RENAME TO {}", self.identifier(old), self.identifier(new))

    def delete_all(self, table: Table) -> Sql:
        every_row = Sql(" WHERE TRUE" if self.delete_needs_where else "")
        return sql("DELETE FROM {}{}", self.identifier(table), every_row)

    @optional
    def swap_tables(self, table: Table, new: Table, old: Table) -> Sql:
        """Renames `table` to `old` and `new` to `table` at once, so that no reader sees a gap."""
        raise NotImplementedError

    @optional
    def exchange_tables(self, partners: Mapping[Table, Table]) -> Sql:
        """Has each table swap names with its partner, all in one statement."""
        raise NotImplementedError

    @optional
    def create_twin(self, table: Table, original: Table) -> Sql:
        """An empty table with the original's columns, engine, order and indexes."""
        raise NotImplementedError

    @optional
    def drop_tables(self, tables: Sequence[Table]) -> Sql:
        """In one statement, if they exist."""
        raise NotImplementedError

    @optional
    def replace_table(self, table: Table, select: Sql) -> Sql:
        """Makes a table of these rows in one step, whether or not there is one of that name."""
        raise NotImplementedError

    @optional
    def insert_overwrite(self, table: Table, columns: Sequence[Sql], select: Sql) -> Sql:
        """Empties and fills a table in one statement. The SELECT names its columns alike."""
        raise NotImplementedError

    @optional
    def lock_table(self, table: Table) -> Sql:
        """Keeps a second writer out, where a DELETE alone would not."""
        raise NotImplementedError

    def take_turn(self, table: Table) -> list[Sql]:
        """Keeps out another run that adds to this table, which need not exist yet."""
        return []

    def end_turn(self, table: Table) -> list[Sql]:
        """Where the end of the transaction does not end it."""
        return []

    def exact_id(self, x: Sql) -> Sql:
        """Any value, such that even a trailing space tells two apart."""
        return self.exact_text(x)

    @optional
    def digest(self, exact: Sql) -> Sql:
        """A number to join by, for an engine that would compare each long text with every other."""
        raise NotImplementedError

    def lock_model(self, info: Table) -> Sql | None:
        """None where the engine itself lets only one transaction write."""
        if self.can(self.lock_table):
            return self.lock_table(info)
        return sql("UPDATE {} SET seq = seq WHERE seq = 0", self.identifier(info))


def in_calls(function: Sql, items: Sequence[Sql]) -> Sql:
    """GREATEST or LEAST, nested where there are more items than a call may take."""
    if len(items) == 1:
        return items[0]
    if len(items) > MOST_ARGUMENTS:
        first, rest = items[:MOST_ARGUMENTS], items[MOST_ARGUMENTS:]
        items = [in_calls(function, first), in_calls(function, rest)]
    return sql("{}({})", function, join(items))


def with_stages(stages: Sequence[Sql], select: Sql) -> Sql:
    return sql("WITH\n{}\n{}", join(stages, ",\n"), select) if stages else select


def in_brackets(select: Sql) -> Sql:
    return sql("(\n  {}\n)", indent(select))


def writable(dialect: Dialect, mend: str = "") -> WritingDialect:
    if not isinstance(dialect, WritingDialect):
        raise Error(f"nbsql only reads from {dialect.name}. {mend}".strip())
    return dialect
