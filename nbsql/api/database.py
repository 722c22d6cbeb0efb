"""The Python twin of the command line."""

from typing import Any, Literal, Self, Unpack, overload

from nbsql.api import changing, checking, drifting, evaluating, fitting, scoring, stored
from nbsql.api.keywords import (
    ChangeKeywords,
    DriftKeywords,
    EvaluateKeywords,
    ExplainKeywords,
    FileKeywords,
    FitKeywords,
    PredictKeywords,
)
from nbsql.api.model import Model
from nbsql.api.readers import open_reader
from nbsql.api.requests import (
    ConnectRequest,
    DriftRequest,
    EvaluateRequest,
    ExplainRequest,
    FitRequest,
    ForgetRequest,
    PredictRequest,
    UpdateRequest,
)
from nbsql.api.rows import Rows
from nbsql.options import PathName
from nbsql.present.conformance import Conformance
from nbsql.present.evaluation import Evaluation
from nbsql.present.summary import Summary
from nbsql.sources.reader import Reader


def connect(
    source: Any = None, *, read_only: bool = False, **file_options: Unpack[FileKeywords]
) -> Database:
    """`source` is a URL, a path, a frame, or an open engine or connection. Default: $NBSQL_URL."""
    request = ConnectRequest.parse(file_options)
    return Database(open_reader(source, request.files, read_only=read_only))


def load(path: PathName) -> Model:
    return Model(stored.open_model_file(path))


class Database:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.session = reader.session

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self.session.lock:
            self.session.close()

    def fit(
        self, table: Any = None, *, model: PathName | None = None, **options: Unpack[FitKeywords]
    ) -> Model:
        """Learns a model, and stores it as `model`."""
        request = FitRequest.parse({"table": table, "model": model, **options})
        return Model(fitting.fit(self.reader, request))

    def evaluate(
        self,
        table: Any = None,
        *,
        model: PathName | None = None,
        **options: Unpack[EvaluateKeywords],
    ) -> Evaluation:
        """Fits on some rows and scores the others, or judges a `model` on all. It only reads."""
        request = EvaluateRequest.parse({"table": table, "model": model, **options})
        if model is not None:
            return evaluating.judge(self._open(model), request)
        return evaluating.evaluate(self.reader, request)

    def predict(
        self,
        table: Any = None,
        *,
        model: PathName | None = None,
        **options: Unpack[PredictKeywords],
    ) -> Rows | None:
        """Lazy rows, or None if they went `into` a table, a `view` or an `output` file."""
        request = PredictRequest.parse({"table": table, **options})
        return scoring.score(self._open(model), request)

    def explain(
        self,
        table: Any = None,
        *,
        model: PathName | None = None,
        **options: Unpack[ExplainKeywords],
    ) -> Rows | None:
        """What each feature adds to each prediction."""
        request = ExplainRequest.parse({"table": table, **options})
        return scoring.score(self._open(model), request)

    def drift(
        self, table: Any = None, *, model: PathName | None = None, **options: Unpack[DriftKeywords]
    ) -> drifting.Drift:
        """How these rows differ from those that a model learned. It only reads."""
        request = DriftRequest.parse({"table": table, **options})
        return drifting.drift(self._open(model), request)

    def update(
        self, table: Any = None, *, model: PathName | None = None, **options: Unpack[ChangeKeywords]
    ) -> Model:
        """Adds these rows' counts to a stored model."""
        request = UpdateRequest.parse({"table": table, **options})
        return Model(changing.change(self._open(model), request))

    def forget(
        self, table: Any = None, *, model: PathName | None = None, **options: Unpack[ChangeKeywords]
    ) -> Model:
        """Takes these rows' counts out of a stored model."""
        request = ForgetRequest.parse({"table": table, **options})
        return Model(changing.change(self._open(model), request))

    def model(self, name: PathName | None = None) -> Model:
        """A stored model. With no name, the only one there is."""
        return Model(self._open(name))

    @overload
    def models(self, schema: str | None = None) -> list[str]: ...

    @overload
    def models(
        self, schema: str | None = None, *, details: Literal[True]
    ) -> list[stored.Listing]: ...

    def models(
        self, schema: str | None = None, *, details: bool = False
    ) -> list[str] | list[stored.Listing]:
        """Their names, or with `details` each one's source, target, method and time of fit too."""
        names = stored.model_names(self.reader, schema)
        return [stored.listing_of(self.reader, name) for name in names] if details else names

    def show(self, model: PathName | None = None) -> Summary:
        return self.model(model).show()

    def export(self, path: PathName, model: PathName | None = None, replace: bool = False) -> None:
        self.model(model).save(path, replace=replace)

    def drop(self, model: PathName) -> None:
        stored.storage_named(self.reader, model).drop()

    def check(self) -> Conformance:
        """Whether this engine gives known answers. A mismatch is reported, and not raised."""
        return checking.check_session(self.session)

    def _open(self, name: PathName | None) -> stored.OpenModel:
        return stored.open_model(self.reader, name)
