"""A fitted model, and what can be done with one."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from nbsql import values
from nbsql.columns import Kind, Table
from nbsql.db.file_options import FileOptions
from nbsql.destination import check_destination
from nbsql.errors import UsageError, listed
from nbsql.knowledge import BYTES_PER_WEIGHT, Counts, Knowledge, Weights
from nbsql.learn import checks
from nbsql.learn.learner import Learner
from nbsql.learn.scoring_checks import check_scoring
from nbsql.learn.weights import weigh
from nbsql.options import (
    DecisionOptions,
    Destination,
    ModelOptions,
    RowOptions,
    ScoreColumns,
    refuse_unknown,
    require,
)
from nbsql.plan.predict import Output, deliver, explanations, predictions
from nbsql.plan.score import Scorer
from nbsql.plan.source import Source
from nbsql.present.summary import Summary
from nbsql.reader import Reader, Reading, typed_row
from nbsql.rows import Rows
from nbsql.script import Plan
from nbsql.shelf import FileShelf, TableShelf
from nbsql.single import Prediction, SingleScorer, by_column
from nbsql.spec import PRIOR, Feature, Spec

Request = Callable[[Source, Scorer, bool], Output]  # the flag asks for the rows in order
MOST_INLINE_VALUES = 30_000


class Model:
    """Holds the counts as they were when it was fitted or opened."""

    def __init__(
        self,
        knowledge: Knowledge,
        shelf: FileShelf | TableShelf | None = None,
        reader: Reader | None = None,
    ) -> None:
        self.knowledge, self._shelf, self._reader = knowledge, shelf, reader

    @property
    def name(self) -> str | None:
        return self._shelf.name if self._shelf else None

    @property
    def target(self) -> str:
        return self.knowledge.spec.target

    @property
    def features(self) -> list[str]:
        return list(self.kinds)

    @property
    def classes(self) -> list[Any]:
        kind = self.knowledge.spec.target_kind
        return [values.value_of(label, kind) for label in self.knowledge.classes]

    @property
    def kinds(self) -> dict[str, Kind]:
        """The kind of each column that scoring reads."""
        return {feature.column: feature.kind for feature in self._wide_spec.features}

    @property
    def tables(self) -> list[Table]:
        return (
            list(self._shelf.store.tables().values()) if isinstance(self._shelf, TableShelf) else []
        )

    def __repr__(self) -> str:
        return f"<nbsql.Model of {self.target!r}: {listed(self.classes)}>"

    def show(self) -> Summary:
        return Summary(self.knowledge)

    def _repr_html_(self) -> str:
        return self.show()._repr_html_()

    def save(self, path: str | os.PathLike[str], replace: bool = False) -> None:
        FileShelf(Path(path)).save(self.knowledge, replace)

    def predict_one(self, row: Mapping[str, Any]) -> Prediction:
        return self._single.predict(row)

    def predict(self, table: Any = None, **options: Any) -> Rows | None:
        """Lazy rows, or None if they went `into` a table, a `view` or an `output` file."""
        return self._score("predict", table, options)

    def explain(self, table: Any = None, **options: Any) -> Rows | None:
        return self._score("explain", table, options)

    def update(self, table: Any = None, **options: Any) -> "Model":
        return self._change(table, options, 1)

    def forget(self, table: Any = None, **options: Any) -> "Model":
        return self._change(table, options, -1)

    @cached_property
    def _weights(self) -> Weights:
        return weigh([self.knowledge])[0]

    @cached_property
    def _single(self) -> SingleScorer:
        return SingleScorer(self._weights, self._wide_spec)

    @cached_property
    def _wide_spec(self) -> Spec:
        """The spec with every attribute of a --long model listed, to find them as columns."""
        spec = self.knowledge.spec
        unlisted = (
            self.knowledge.counts.by_attribute.keys() - {PRIOR, *spec.by_name} if spec.long else ()
        )
        extra = (Feature(name, name, "text", "category") for name in sorted(unlisted))
        return replace(spec, features=(*spec.features, *extra))

    def request(self, job: str, options: dict[str, Any]) -> Request:
        """Take the options of predict or explain out of `options`."""
        if job == "explain":
            top, single = options.pop("top", None), bool(options.get("row"))
            return lambda source, scorer, ordered: explanations(
                source, scorer, top, ordered, single
            )
        decision, extras = DecisionOptions.take(options), ScoreColumns.take(options)
        require(decision.positive is None or decision.cutoff, "--positive goes with --cutoff.")
        positive = self.knowledge.positive(decision.positive)
        return lambda source, scorer, ordered: predictions(
            source, replace(scorer, positive=positive), decision, extras, scorer.classes, ordered
        )

    def plan(
        self, source: Source, request: Request, destination: Destination, follow: bool
    ) -> tuple[Plan, Output]:
        """With `follow`, the SQL reads a model in tables from its tables."""
        spec = self._spec_for(source)
        store = self._shelf.store if isinstance(self._shelf, TableShelf) else None
        if store and follow:
            scorer = replace(store, dialect=source.dialect).scorer(self.knowledge, spec)
        else:
            scorer = replace(Scorer.of([self._weights]), spec=spec)
        output = request(source, scorer, not (destination.into or destination.view))
        return deliver(output, destination, self.tables), output

    def _is_large(self, source: Source) -> bool:
        """Whether joining to the stored weights beats writing them into the statement."""
        dialect, spec = source.dialect, self.knowledge.spec
        values = sum(map(len, self.knowledge.counts.by_attribute.values()))
        size = values * len(self.knowledge.classes) * BYTES_PER_WEIGHT
        joinable = source.long_id or len(spec.scoring_terms) <= dialect.most_joins
        too_long = dialect.longest_statement and size > dialect.longest_statement
        return bool(too_long or (joinable and values > MOST_INLINE_VALUES))

    def _can_slice(self, source: Source) -> bool:
        """Words are split by Python, which would take the slices in turn."""
        words = self.knowledge.spec.treated("multinomial", "bernoulli")
        hides_row_ids = any(column.name.lower() == "_rowid_" for column in source.columns)
        return not (source.indirect or source.costly or words or hides_row_ids)

    def _spec_for(self, source: Source) -> Spec:
        return self.knowledge.spec if source.long_id else self._wide_spec

    def _open(self, table: Any, options: dict[str, Any]) -> tuple[Reader, RowOptions]:
        """The model's own database, unless the rows are a file or a frame."""
        reader, file_options = self._reader, FileOptions.take(options)
        is_name = (
            reader and isinstance(table, str) and (table in reader.views or not reader.in_memory)
        )
        if reader is None or not (table is None or is_name):
            require(table is not None, "Name the rows: a data file, a frame, or a database.")
            if reader and file_options == FileOptions():
                file_options = reader.file_options
            reader, table = Reader(table, True, file_options), None
        options["table"] = table
        return reader, RowOptions.take(options)

    def _score(self, job: str, table: Any, options: dict[str, Any]) -> Rows | None:
        request, destination = self.request(job, options), Destination.take(options)
        row, inline = options.pop("row", None), options.pop("inline", False)
        reader, reading = None, Reading(self.kinds, strict=False)
        if row:
            rows = RowOptions.take(options)
            require(not (table or rows.query or rows.long), "--row takes the place of other rows.")
            session, source = typed_row(by_column(row, self.features), self.kinds, rows)
        else:
            reader, rows = self._open(table, options)
            session, source = reader.session, reader.source(rows, reading)
        refuse_unknown(options, RowOptions, Destination, DecisionOptions, ScoreColumns)
        at_home = reader is not None and reader is self._reader
        follow = not inline and at_home and bool(destination.view or self._is_large(source))
        in_slices = job == "predict" and destination.into and self._can_slice(source)
        ranges = session.slices(source.table) if in_slices and source.table else []
        plan, output = self.plan(source.sliced(ranges), request, destination, follow)
        check_destination(destination, reader, source)
        check_scoring(session, source, self.knowledge, self._spec_for(source))
        if destination.into or destination.view:
            session.apply(plan)
            return None
        prepare = partial(reader.retype, source, reading) if reader else lambda: None
        scalars = all(column.kind != "other" for column in output.carried)
        result = Rows(session, plan.body[0], output.names, prepare, scalars)
        if destination.output:
            result._write(Path(destination.output))
            return None
        return result

    def _change(self, table: Any, options: dict[str, Any], sign: int) -> "Model":
        reader, rows = self._open(table, options)
        refuse_unknown(options, RowOptions)

        def changed(old: Knowledge) -> Knowledge:
            spec = old.spec
            kinds = {**spec.kinds, spec.target: spec.target_kind}
            source = reader.source(rows, Reading(kinds, strict=False), spec.target)
            if spec.long and not source.long_id:
                raise UsageError(
                    "This model was fitted on vertical rows, so these need --long too."
                )
            with reader.session.transaction():
                learner = Learner(reader.session, source, spec, ModelOptions())
                learner.survey(choose=False)
                (counts,) = learner.count(source, spec, [old.edges])
                learner.note_unlabelled()
            new = Knowledge(spec, old.edges, Counts().add(old.counts).add(counts, sign))
            checks.check_change(old, new, counts, sign)
            checks.check_size(new, source.dialect.longest_category)
            return new

        knowledge = self._shelf.change(changed) if self._shelf else changed(self.knowledge)
        for cached in "_weights", "_single", "_wide_spec":
            vars(self).pop(cached, None)
        self.knowledge = knowledge
        return self
