"""Plans that store a model with one statement for each table, where each takes a second."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nbsql.data.columns import Table
from nbsql.model.parameters import Parameters
from nbsql.pipeline.bins import bins_of
from nbsql.pipeline.priors import priors
from nbsql.pipeline.shape import BIN_COLUMNS, COUNT_COLUMNS, WEIGHT_COLUMNS, Shape, names_in
from nbsql.pipeline.weights import Counted, weights
from nbsql.query.constants import Columns, ConstantRow
from nbsql.query.expressions import aliased
from nbsql.query.plan import Plan, drop, step
from nbsql.query.sql import NULL, Sql, Statement, finish, sql
from nbsql.query.stages import Query, select_from
from nbsql.storage.plans import LEARNED_COLUMNS, insert_rows, learned_rows
from nbsql.storage.table_format import info_rows
from nbsql.storage.tables import INFO_COLUMNS, PARTS, ModelTables

STAGES = {
    "bins": "Bins",
    "attrclass": "AttrClass",
    "priors": "Priors",
    "weights": "Weights",
    "info": "Info",
}


@dataclass(frozen=True)
class Contents:
    """What one table is to hold."""

    query: Query
    select: Sql  # every column of the table, with its type
    more: Sequence[Sql] = ()  # INSERTs of the rows that one statement has no room for

    def steps(self, part: str, first: Sql) -> list[Statement]:
        return step(STAGES[part], [first, *self.more])


def first_save(tables: ModelTables, model: Parameters) -> Plan:
    """Makes the tables. The info table comes last, so half a model never opens."""
    steps = []
    for part, contents in contents_of(tables, model, tables.parts).items():
        create = contents.query.create_table(tables.parts[part], contents.select)
        steps += contents.steps(part, create)
    return Plan(tables.dialect, steps, writes=False)


def later_save(tables: ModelTables, model: Parameters) -> Plan:
    """Replaces the model that all five tables hold."""
    if tables.dialect.can(tables.dialect.exchange_tables):
        return by_exchange(tables, model)
    return by_overwriting(tables, model)


def by_exchange(tables: ModelTables, model: Parameters) -> Plan:
    dialect, new = tables.dialect, tables.written
    steps = []
    for part, contents in contents_of(tables, model, new).items():
        create = dialect.replace_table(new[part], contents.query.sql(contents.select))
        steps += contents.steps(part, create)
    return Plan(dialect, steps, finish=tables.exchange(), cleanup=drop(dialect, new.values()))


def by_overwriting(tables: ModelTables, model: Parameters) -> Plan:
    dialect, steps = tables.dialect, []
    if not dialect.transactions.rows:  # then nothing may score until the info is back
        steps.append(finish("Replace", emptying(tables, "info")))
    for part, contents in contents_of(tables, model, tables.parts).items():
        select = contents.query.sql(contents.select)
        overwrite = dialect.insert_overwrite(tables.parts[part], names_in(PARTS[part]), select)
        steps += contents.steps(part, overwrite)
    return Plan(dialect, steps)


def emptying(tables: ModelTables, part: str) -> Sql:
    nothing = from_constants(tables, part, tables.parts[part], PARTS[part], rows=[])
    select = nothing.query.sql(nothing.select)
    return tables.dialect.insert_overwrite(tables.parts[part], names_in(PARTS[part]), select)


def contents_of(
    tables: ModelTables, model: Parameters, places: Mapping[str, Table]
) -> dict[str, Contents]:
    """In the order of writing: the priors and weights are worked out from the stored counts."""
    dialect, spec, shape = tables.dialect, model.spec, Shape.of(model.spec)
    learned = learned_rows(model, shape)
    counted = Counted(
        counts=dialect.identifier(places["attrclass"]), priors=dialect.identifier(places["priors"])
    )

    def given(part: str, columns: Columns, rows: Sequence[ConstantRow]) -> Contents:
        return from_constants(tables, part, places[part], columns, rows)

    def derived(part: str, columns: Columns, query: Query) -> Contents:
        return Contents(query, typed_select(tables, part, columns, query))

    counts = model.counts.rows(shape.pairs, shape.moments)
    contents = {
        "bins": given("bins", BIN_COLUMNS, bins_of(spec, model.edges, spec.numeric)),
        "attrclass": given("attrclass", shape.only(COUNT_COLUMNS), counts),
        "priors": derived("priors", PARTS["priors"], priors(Query(dialect), spec, counted.counts)),
    }
    if learned:
        contents["weights"] = given("weights", shape.only(LEARNED_COLUMNS), learned)
    else:
        query = weights(Query(dialect), spec, counted)
        contents["weights"] = derived("weights", shape.only(WEIGHT_COLUMNS), query)
    info = info_rows(spec, model.edges, len(learned), model.fitted_at)
    contents["info"] = given("info", INFO_COLUMNS, info)
    return contents


def from_constants(
    tables: ModelTables, part: str, place: Table, columns: Columns, rows: Sequence[ConstantRow]
) -> Contents:
    dialect, room = tables.dialect, tables.dialect.limits.rows_per_insert
    query = Query(dialect).with_constants("Contents", columns, rows[:room])
    more = insert_rows(dialect, place, columns, rows[room:])
    return Contents(query, typed_select(tables, part, columns, query), more)


def typed_select(tables: ModelTables, part: str, columns: Columns, query: Query) -> Sql:
    """From the query's last stage, which has only these `columns` of the table."""
    cells = {}
    for name, type in PARTS[part].items():
        cell = sql("t.{}", Sql(name)) if name in columns else NULL
        cells[Sql(name)] = sql("CAST({} AS {})", cell, tables.type_name(type))
    return select_from(sql("{} t", Sql(query.stages[-1].name)), aliased(cells))
