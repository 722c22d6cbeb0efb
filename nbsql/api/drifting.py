"""drift: count some rows as a fit would, and compare the counts with a model's. It only reads."""

from collections.abc import Iterator, Sequence
from typing import Any, override

from nbsql.api.readers import rows_for_model
from nbsql.api.requests import DriftRequest
from nbsql.api.rows import library
from nbsql.api.stored import OpenModel
from nbsql.drift.counting import count
from nbsql.drift.figures import FeatureDrift, Judged, judged_columns
from nbsql.errors import Error
from nbsql.options import names_of
from nbsql.present import drift as presented
from nbsql.present.blocks import Block, Document
from nbsql.sources.reading import Reading

MOST_NAMED = 20


class Drift(Document):
    """A row for each column, worst first. drift["age"] is that column's."""

    columns = FeatureDrift._fields

    def __init__(self, judged: Sequence[Judged], rows: int) -> None:
        self.rows = rows  # that were compared
        self.features = [each.figures for each in judged]
        self.findings = presented.findings_of(judged)  # in words, for each column that moved
        self.notes = presented.notes_of(self.findings, presented.caveat(judged))

    def __iter__(self) -> Iterator[FeatureDrift]:
        return iter(self.features)

    def __len__(self) -> int:
        return len(self.features)

    def __getitem__(self, key: str | int) -> FeatureDrift:
        if isinstance(key, str):
            return {each.feature: each for each in self.features}[key]
        return self.features[key]

    def to_arrow(self) -> Any:
        import pyarrow

        types = [pyarrow.string()] + [pyarrow.float64()] * (len(self.columns) - 1)
        schema = pyarrow.schema(zip(self.columns, types, strict=True))
        return pyarrow.Table.from_pylist([each._asdict() for each in self.features], schema)

    def to_pandas(self) -> Any:
        library("pandas")
        return self.to_arrow().to_pandas()

    def to_polars(self) -> Any:
        return library("polars").from_arrow(self.to_arrow())

    @override
    def blocks(self) -> list[Block]:
        return presented.blocks(self.features, self.rows, self.notes)

    @override
    def __repr__(self) -> str:
        return str(self)


class DriftError(Error):
    """A column's index is above `fail_over`."""

    drift: Drift  # all the figures


def drift(model: OpenModel, request: DriftRequest) -> Drift:
    result = measure(model, request)
    raise_alarm(result, request.drifting.fail_over)
    return result


def measure(model: OpenModel, request: DriftRequest) -> Drift:
    spec = model.fitted.wide_spec
    reading = Reading(spec.kinds | {spec.target: spec.target_kind}, strict=False)
    reader, rows = rows_for_model(model.reader, request)
    with reader.session.transaction():
        source = reader.source(rows, reading)
        model.fitted.check_shape(source)
        exclude = names_of(request.drifting.exclude)
        counted = count(reader.session, source, model.parameters, spec, exclude)
    return Drift(judged_columns(counted), counted.rows)


def raise_alarm(result: Drift, limit: float | None) -> None:
    over = [each for each in result if limit is not None and each.psi > limit]
    if not over:
        return
    named = ", ".join(f"{each.feature!r} ({each.psi:.3g})" for each in over[:MOST_NAMED])
    more = f" and {len(over) - MOST_NAMED} more" if len(over) > MOST_NAMED else ""
    alarm = DriftError(f"The index is above {limit:g} for {named}{more}.")
    alarm.drift = result
    raise alarm
