"""The plans that write, change and read a model in tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from nbsql.data.columns import Table
from nbsql.errors import Error
from nbsql.model.parameters import MOST_CLASSES, Edges, Parameters
from nbsql.model.spec import BY_CHARACTER, Spec
from nbsql.options import ModelOptions
from nbsql.pipeline import fit
from nbsql.pipeline.cells import BIN_TYPES, bin_rows
from nbsql.pipeline.score import Scorer
from nbsql.query.dialect import Dialect
from nbsql.query.inputs import Shape
from nbsql.query.script import Plan, drop, scratch_table
from nbsql.query.source import Source
from nbsql.query.sql import Sql, Statement
from nbsql.query.templates import macro, quoted, statement, statements
from nbsql.storage.formats import VERSION, info_rows

INFO_TYPES = {
    "seq": "integer",
    "item": "text",
    "name": "text",
    "kind": "text",
    "detail": "long text",
}
PARTS = {
    "bins": BIN_TYPES,
    "attrclass": fit.COUNT_TYPES,
    "priors": fit.CLASS_TYPES,
    "weights": fit.WEIGHT_TYPES,
    "info": INFO_TYPES,  # last, because a model without it does not open
}


def default_name(source: Source) -> Table:
    return Table((f"nb_{source.table.name if source.table else 'query'}",))


@dataclass(frozen=True)
class Store:
    dialect: Dialect
    name: Table

    def __post_init__(self) -> None:
        if not self.dialect.writes:
            raise Error(
                f"nbsql only reads from {self.dialect.name}. Keep the model in a file:"
                " --model NAME.json"
            )

    def tables(self, suffix: str = "") -> dict[str, Table]:
        return {part: self.name.renamed(f"{self.name.name}_{part}{suffix}") for part in PARTS}

    @property
    def written(self) -> dict[str, Table]:
        return self.tables("" if self.dialect.transactions else "_nbsql_new")

    @property
    def blank(self) -> Source:
        return Source(self.dialect)

    def relation(self, table: Table) -> Sql:
        return quoted(self.dialect, table)

    def guard(self, name: str, *arguments: object) -> Sql:
        return macro(self.dialect, "score/guards", name, *arguments)

    def read(self, whole: bool = True, lines: bool = False) -> Statement:
        facts = {"tables": self.tables(), "whole": whole, "lines": lines}
        return statement(self.dialect, "Model", "store/read", **facts)

    def lock(self) -> list[Statement]:
        return statements(self.dialect, "store/lock", info=self.tables()["info"])

    def drop(self) -> Plan:
        tables = [*reversed(self.tables().values())]
        tables += [] if self.dialect.transactions else self.written.values()
        return Plan(self.dialect, (), setup=drop(self.dialect, tables))

    def create(
        self, tables: dict[str, Table], probe: bool = False, new: bool = False
    ) -> list[Statement]:
        """Those that are missing. `new` ones are sure to be, and `probe` stops at a user's own."""
        named = {table: part for part, table in tables.items()}
        facts = {"tables": named, "parts": PARTS, "probe": probe, "new": new}
        return statements(self.dialect, "store/create", **facts)

    def insert(self, part: str, types: dict[str, str], rows: Sequence[object]) -> list[Sql]:
        step = self.dialect.rows_per_insert
        types = {name: type.removeprefix("long ") for name, type in types.items()}
        selects = (
            self.blank.render("constants", name="", types=types, rows=rows[start : start + step])
            for start in range(0, len(rows), step)
        )
        return [self.blank.sql(select, self.written[part], types) for select in selects]

    def fill(self, part: str, source: Source, names: Iterable[str], relation: str) -> Sql:
        return source.sql(source.select(names, relation), self.written[part], names)

    def save(self, parameters: Parameters, overwrite: bool, scratch: Table | None = None) -> Plan:
        """Store counts that are already known, from the `scratch` table if they wait there."""
        spec, edges = parameters.spec, parameters.edges
        bins = self.insert(
            "bins", BIN_TYPES, bin_rows(spec, edges, spec.treated("bins", "gaussian"))
        )
        shape = Shape.of(spec)
        types = shape.only(fit.COUNT_TYPES)
        if scratch:
            counted = macro(self.dialect, "fit/scratch", "labelled", scratch)
            counts = [self.fill("attrclass", self.blank, types, counted)]
        else:
            rows = parameters.counts.rows(shape.pairs, shape.moments)
            counts = self.insert("attrclass", types, rows)
        plan = self.write(spec, bins, counts, self.info(spec, edges), None if overwrite else spec)
        return replace(plan, finish=[*plan.finish, *drop(self.dialect, filter(None, [scratch]))])

    def learn(
        self,
        source: Source,
        spec: Spec,
        options: ModelOptions,
        edges: Edges | None,
        overwrite: bool,
    ) -> Plan:
        """Count and store with no Python in between. Without `edges`, the SQL finds them."""
        numeric = spec.treated("bins", "gaussian")
        bins, relation = [], self.relation(self.written["bins"]) if numeric else None
        if edges is not None:
            bins = self.insert("bins", BIN_TYPES, bin_rows(spec, edges, numeric))
        elif numeric:
            given = fit.given_edges(spec, options)
            cut = fit.bins_stage(source, spec, numeric, options.binning, options.bins, given)
            bins = [self.fill("bins", cut, BIN_TYPES, "Bins")]
        counted = fit.plain_counts(source, spec, relation, edges)
        counts = [
            self.fill("attrclass", counted, Shape.of(spec).only(fit.COUNT_TYPES), "AttrClass")
        ]
        info = self.info(spec, edges or {})
        return self.write(spec, bins, counts, info, None if overwrite else spec, checked=True)

    def merge(self, source: Source, spec: Spec, edges: Edges, sign: int) -> Plan:
        """Add or take out rows with no Python in between."""
        tables, shape = self.tables(), Shape.of(spec)
        work = scratch_table(self.dialect, self.name, "merged")
        bins = self.relation(tables["bins"]) if spec.treated("bins", "gaussian") else None
        layouts = [spec.rules(edges)]
        if source.word_rule_in and spec.splits_characters:
            layouts.append(replace(spec, splits_characters=False).rules(edges))
        guard = self.guard("format", tables["info"], VERSION, layouts)
        merged = fit.plain_counts(source, spec, bins, edges if spec.pairs else None).add(
            "store/merge", shape=shape, stored=tables["attrclass"], sign=sign, guard=guard
        )
        names = shape.only(fit.COUNT_TYPES)
        gather = merged.sql(merged.select(names, "Merged"), work, names)

        def copy(part: str, table: Table, names: Iterable[str]) -> list[Sql]:
            kept = part != "attrclass" and self.dialect.transactions
            return [] if kept else [self.fill(part, self.blank, names, self.relation(table))]

        plan = self.write(
            spec,
            copy("bins", tables["bins"], BIN_TYPES),
            copy("attrclass", work, names),
            copy("info", tables["info"], INFO_TYPES),
            owner=None,
            checked=True,
            first=gather,
        )
        discard = drop(self.dialect, [work])
        setup = [*discard, *self.create({"attrclass": work}, new=True)]
        setup += [] if self.dialect.transactions else plan.setup
        return replace(plan, setup=setup, finish=[*plan.finish, *discard])

    def info(self, spec: Spec, edges: Edges) -> list[Sql]:
        return self.insert("info", INFO_TYPES, info_rows(spec, edges))

    def write(
        self,
        spec: Spec,
        bins: list[Sql],
        counts: list[Sql],
        info: list[Sql],
        owner: Spec | None,
        checked: bool = False,
        first: Sql | None = None,
    ) -> Plan:
        """`owner` must match the model that is replaced. `first` runs before any DELETE."""
        dialect, tables, to = self.dialect, self.tables(), self.written
        counted, classes = self.relation(to["attrclass"]), self.relation(to["priors"])
        ranked = fit.classes_stage(self.blank, spec, counted)
        weighed = fit.weights_stage(self.blank, spec, counted, classes)
        body = statements(
            dialect,
            "store/write",
            tables=tables,
            to=to,
            version=VERSION,
            owner=owner,
            first=first,
            emptied=["info", "bins"] * bool(info) + ["attrclass", "priors", "weights"],
            bins=bins,
            counts=counts,
            priors=self.fill("priors", ranked, fit.CLASS_TYPES, "Classes"),
            weights=self.fill("weights", weighed, Shape.of(spec).only(fit.WEIGHT_TYPES), "Weights"),
            info=info,
            checked=checked,
            most_classes=MOST_CLASSES,
        )
        if dialect.transactions:
            return Plan(dialect, body, setup=self.create(tables))
        leftovers = drop(dialect, to.values())
        # A script cannot ask whose tables it is about to drop, so it reads our columns from them.
        setup = self.create(tables, probe=True) if checked else []
        swap = drop(dialect, reversed(tables.values()))
        swap += statements(
            dialect, "store/rename", names={to[part]: tables[part] for part in PARTS}
        )
        setup += [*leftovers, *self.create(to, new=True)]
        return Plan(dialect, body, setup, swap, leftovers)

    def scorer(self, parameters: Parameters, spec: Spec) -> Scorer:
        """Scores from the tables, for as long as they hold a model of this shape."""
        tables = self.tables()
        guards = [
            self.guard(
                "format", tables["info"], VERSION, [parameters.spec.layout(parameters.edges)]
            ),
            self.guard("has_classes", tables["priors"], parameters.classes, True),
        ]
        edges = parameters.edges if spec.pairs else None
        relations = self.relations(spec)
        return Scorer(spec, parameters.classes, None, (), relations, edges, guards)

    def blind_scorer(
        self, source: Source, spec: Spec, labels: Sequence[str], positive: str | None
    ) -> Scorer:
        """Scores with whatever model the tables hold, if the declared columns serve it."""
        tables = self.tables()
        families: dict[str, list[str]] = {"text": [], "number": []} if source.long_id else {}
        for feature in spec.features:
            families.setdefault(feature.family, []).append(feature.name)
            if feature.is_words:
                families.setdefault(feature.family + BY_CHARACTER, []).append(feature.name)
        kind = spec.target_kind if spec.target else None
        guards = [
            self.guard("format", tables["info"], VERSION),
            self.guard("declared", tables["info"], families, kind),
        ]
        if named := sorted({*labels, *filter(None, [positive])}):
            guards.append(self.guard("has_classes", tables["priors"], named, bool(labels)))
        if not source.long_id:
            guards.append(self.guard("unique", source, source.ids))
        relations = self.relations(spec, bool(source.long_id))
        return Scorer(spec, (), positive, (), relations, None, guards, blind=True)

    def relations(self, spec: Spec, bins: bool = False) -> dict[str, Sql]:
        parts = ["priors", "weights"] + ["bins"] * bool(bins or spec.treated("bins", "gaussian"))
        return {part: self.relation(self.tables()[part]) for part in parts}
