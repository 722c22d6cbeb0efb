"""The SQL of each command, as a script for someone else to run. Nothing here changes a database.

Each function takes the options of its command, and either a `source` to connect to, or a
`dialect` and the `columns` to work blind.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, get_args

from nbsql.api import database
from nbsql.api.model import Model
from nbsql.data.columns import Column, Kind, Table
from nbsql.data.values import key_of
from nbsql.engines import Dialect, find_dialect, named_dialect
from nbsql.errors import Error, UsageError
from nbsql.evaluate import queries as evaluation
from nbsql.files.options import FileOptions
from nbsql.model.parameters import Edges
from nbsql.model.spec import Spec, build_spec
from nbsql.options import (
    DecisionOptions,
    Destination,
    ModelOptions,
    RowOptions,
    ScoreColumns,
    SplitOptions,
    names_of,
    pairs_of,
    refuse_unknown,
    require,
)
from nbsql.predict.deliver import scripted
from nbsql.predict.destination import checked_place
from nbsql.predict.outputs import Output, explanations, predictions
from nbsql.query.inputs import spec_for
from nbsql.query.script import Plan, script
from nbsql.query.source import Source
from nbsql.sources.reader import Reading
from nbsql.sources.spelling import spelt_for
from nbsql.storage import formats
from nbsql.storage.plans import Store, default_name
from nbsql.storage.shelf import TableShelf
from nbsql.train.learner import Learner

__all__ = ["evaluate", "explain", "export", "fit", "forget", "predict", "update"]

KINDS = [kind for kind in get_args(Kind) if kind != "other"]
GROUPS = RowOptions, ModelOptions, SplitOptions, DecisionOptions, Destination, ScoreColumns


class Job:
    """What the script is for: an engine, and the columns of its rows, declared or looked up."""

    def __init__(self, options: dict[str, Any], db: database.Database | None) -> None:
        self.db, self.blind = db, bool(options.get("dialect"))
        name, columns = options.pop("dialect", None), options.pop("columns", None)
        require(name or not columns, "--columns goes with --dialect.")
        self.declared = declared_columns(columns)
        self.dialect: Dialect = named_dialect(name) if name or not db else db.session.dialect
        self.dialect = find_dialect(self.dialect.name) or self.dialect  # without our functions
        self.model = options.pop("model", None)
        if isinstance(self.model, Model):
            require(self.model.name, "Save the model first, and give its name.")
            self.model = self.model.name
        self.rows, self.split = RowOptions.take(options), SplitOptions()

    @property
    def target_db(self) -> database.Database | None:
        """The connected database, if it is the one that the script is to run in."""
        return None if not self.db or self.blind or self.db.reader.in_memory else self.db

    def source(
        self, reading: Reading, target: str | None = None, rows: RowOptions | None = None
    ) -> Source:
        rows = rows or self.rows
        if self.db and not self.declared:
            # A data file stands for a table of the same name and columns.
            plain = replace(rows, long=None, table=None if self.db.reader.in_memory else rows.table)
            found = self.db.reader.source(plain, reading)
            if self.target_db:
                found = replace(found, dialect=self.dialect, options=rows)
                return found.to_be_split(self.split).vertical(target)
            rows = replace(rows, table=rows.table or (None if rows.query else str(found.table)))
            columns = tuple(
                Column(each.name, each.kind, categorical=each.categorical)
                for each in found.columns
                if not each.index
            )
        else:
            columns = tuple(self.declared)
            if rows.long and not columns:
                id, attribute, value = names_of(rows.long)
                columns = Column(id, "other"), Column(attribute, "text"), Column(value, "text")
        require(rows.table or rows.query, "Name the rows with --table or --query.")
        require(
            columns, "Declare the columns, as in --columns age:number,plan:text,churned:boolean"
        )
        names = {column.name.lower() for column in columns}
        columns += tuple(
            Column(name, "other")
            for name in [*names_of(rows.id), *names_of(None if rows.long else self.split.group)]
            if name.lower() not in names
        )
        if self.dialect.stored_type:
            columns = tuple(
                replace(each, loose=each.kind not in ("text", "other")) for each in columns
            )
        elif self.dialect.float32_number:
            columns = tuple(
                each if each.name == target else of_either_width(each) for each in columns
            )
        table = Table.parse(rows.table) if rows.table else None
        source = Source.of(self.dialect, rows, table, columns=columns)
        return source.to_be_split(self.split).vertical(target)

    def learner(self, settings: ModelOptions) -> tuple[Source, Spec, Learner | None]:
        source = self.source(Reading.to_learn(settings), settings.target)
        spec = spec_for(source, settings)
        if not self.target_db:
            return source, spec, None
        live = replace(source, dialect=self.target_db.session.dialect)
        learner = Learner(self.target_db.session, live, spec, settings)
        learner.survey()
        learner.check_classes()
        return replace(source, columns=learner.source.columns), learner.spec, learner

    def store(self, source: Source | None = None) -> Store:
        if self.model and formats.is_file(self.model):
            raise UsageError(
                "A script keeps its model in tables, not in a file. Leave out --model or give it a"
                " table name; nbsql emit export then fetches the model as a file."
            )
        require(self.model or source, "A blind script needs the --model that it is to use.")
        name = default_name(source) if source and not self.model else Table.parse(self.model)
        if self.target_db:
            name = TableShelf.find(self.target_db.session, name).store.name
        return Store(self.dialect, name)

    def stored(self) -> Model | None:
        """The model, if it can be read from here."""
        if self.model and formats.is_file(self.model):
            return database.load(self.model)
        return self.db.model(self.model) if self.db else None


@contextmanager
def job(options: dict[str, Any]) -> Iterator[Job]:
    source, file_options = options.pop("source", None), vars(FileOptions.take(options))
    db = source if isinstance(source, database.Database) else None
    if not db and (source is not None or not options.get("dialect")):
        db = database.connect(source, read_only=True, **file_options)
    try:
        yield Job(options, db)
        refuse_unknown(options, *GROUPS)
    finally:
        if db and db is not source:
            db.close()


def declared_columns(columns: Mapping[str, str] | str | None) -> list[Column]:
    if not isinstance(columns, Mapping):
        columns = pairs_of(names_of(columns), ":", "--columns age:number,plan:text")
    for name, kind in columns.items():
        require(
            kind.strip() in KINDS,
            f"The kind of {name!r} is one of {', '.join(KINDS)}, not {kind!r}.",
        )
    return [Column(name, kind.strip()) for name, kind in columns.items()]  # type: ignore[arg-type]


def of_either_width(column: Column) -> Column:
    """A declared number may be a 32-bit float, and reading it as one is right for any."""
    return replace(column, form="float32") if column.kind == "number" else column


def refuse_search(settings: ModelOptions, mend: str) -> None:
    if settings.searches:
        what = (
            "--binning supervised" if settings.method == "naive" else f"--method {settings.method}"
        )
        raise Error(f"{what} makes choices between queries, which a script cannot do. {mend}")


def reads(source: Source) -> list[object]:
    return [source.table or "the rows of the query"]


def fit(table: str | None = None, *, replace: bool = False, **options: Any) -> str:
    options["table"] = table
    with job(options) as this:
        settings = ModelOptions.take(options)
        source, spec, learner = this.learner(settings)
        store = this.store(source)
        edges: Edges | None = None
        if learner and settings.searches:
            spec, edges = learner.structure(learner.source)
        else:
            mend = "Emit with a connection, or fit a .json model and emit predict from that."
            refuse_search(settings, mend)
        plan = store.learn(source, spec, settings, edges, replace)
        return script(plan, "fit", reads(source), list(store.tables().values()))


def evaluate(table: str | None = None, **options: Any) -> str:
    options["table"] = table
    with job(options) as this:
        settings, split = ModelOptions.take(options), SplitOptions.take(options)
        this.split = split
        refuse_search(settings, "Run nbsql evaluate, which only needs SELECT.")
        (source, spec, _), test = this.learner(settings), None
        if split.test is not None:
            rows = RowOptions(split.test, long=this.rows.long)
            test = this.source(Reading(spec.kinds), spec.target, rows)
            evaluation.refuse_own_rows(source, test)
        query = evaluation.verdict(source, test, spec, settings, DecisionOptions.take(options))
        plan = Plan(this.dialect, [query], writes=False)
        return script(plan, "evaluate", reads(source) + (reads(test) if test else []), [])


def predict(table: str | None = None, **options: Any) -> str:
    return scoring("predict", {**options, "table": table})


def explain(table: str | None = None, **options: Any) -> str:
    return scoring("explain", {**options, "table": table})


def scoring(name: str, options: dict[str, Any]) -> str:
    with job(options) as this:
        destination, inline = Destination.take(options), options.pop("inline", False)
        require(not destination.output, "A script cannot write --output. Use --into or --view.")
        in_database = bool(destination.into or destination.view)
        if model := this.stored():
            fitted, model_tables = model._fitted, model.tables
            ModelOptions.take(options), options.pop("classes", None)  # the model knows these
            if this.blind and not this.declared and not this.rows.long and not this.db:
                this.declared = [Column(*each) for each in model.kinds.items()]
            source = spelt_for(this.source(Reading(model.kinds, strict=False)), model.parameters)
            scorer = fitted.scorer(source, None if inline else model._store)
            output = fitted.request(name, options)(source, scorer, not in_database)
        else:
            require(not inline, "--inline needs the weights: give a SOURCE or a .json model.")
            store, source = this.store(), this.source(Reading())
            source = replace(source, word_rule_in=store.tables()["info"])
            model_tables = list(store.tables().values())
            output = blind_output(name, store, source, options, not in_database)
        plan = scripted(output, destination, model_tables)
        if this.target_db and in_database and destination.replace:
            checked_place(destination, this.target_db.reader, output, model_tables)
        tables = [] if inline else model_tables
        made = [place for place in (destination.into, destination.view) if place]
        read = [table for table in tables if not table.name.endswith("_attrclass")]
        return script(plan, name, [*reads(source), *read], made, destination.replace)


def blind_output(
    name: str, store: Store, source: Source, options: dict[str, Any], ordered: bool
) -> Output:
    """Scores with a model of which nothing is known but what the options declare."""
    require(source.ids, "A blind script over a model in tables needs a unique --id.")
    settings, long = ModelOptions.take(options), bool(source.long_id)
    target = source.column(settings.target) if settings.target and not long else Column("", "text")
    columns = () if long else source.columns
    spec = build_spec(settings, source.name, target, columns, source.key_names, long)
    if name == "explain":
        scorer = store.blind_scorer(source, spec, (), None)
        return explanations(source, scorer, options.pop("top", None), ordered)
    decision, extras = DecisionOptions.take(options), ScoreColumns.take(options)
    labels = names_of(options.pop("classes", None))
    require(labels or extras == ScoreColumns(), "Name the classes: --classes a,b")
    keys = [key_of(label, target.kind, "--classes") or "" for label in labels]
    positive = key_of(decision.positive, target.kind, "--positive")
    scorer = store.blind_scorer(source, spec, keys, positive)
    return predictions(source, scorer, decision, extras, keys, ordered)


def update(table: str | None = None, **options: Any) -> str:
    return changing("update", 1, {**options, "table": table})


def forget(table: str | None = None, **options: Any) -> str:
    return changing("forget", -1, {**options, "table": table})


def changing(name: str, sign: int, options: dict[str, Any]) -> str:
    with job(options) as this:
        settings, model = ModelOptions.take(options), this.stored()
        if model:
            spec, edges = model.parameters.spec, model.parameters.edges
            this.model = model.name
            source = this.source(Reading(spec.kinds), spec.target)
            source = spelt_for(source, model.parameters, labelled=True)
        else:
            refuse_search(replace(settings, binning="quantile"), "Emit with a connection.")
            (source, spec, _), edges = this.learner(settings), {}
            source = replace(source, word_rule_in=this.store().tables()["info"])
        store = this.store()
        plan = store.merge(source, spec, edges, sign)
        return script(plan, name, reads(source), list(store.tables().values()))


def export(**options: Any) -> str:
    with job(options) as this:
        if this.db:
            this.model = this.db.model(this.model).name
        store = this.store()
        tables = [store.tables()[part] for part in ("info", "bins", "attrclass")]
        return script(
            Plan(this.dialect, [store.read(lines=True)], writes=False), "export", tables, []
        )
