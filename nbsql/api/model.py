"""A fitted model, and what can be done with one."""

import threading
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Unpack, override

from nbsql.api import changing, drifting, evaluating, scoring
from nbsql.api.keywords import (
    ChangeKeywords,
    DecisionKeywords,
    DriftKeywords,
    ExplainKeywords,
    JudgeKeywords,
    PredictKeywords,
)
from nbsql.api.requests import (
    ChangeRequest,
    DriftRequest,
    EvaluateRequest,
    ExplainRequest,
    ForgetRequest,
    PredictOneRequest,
    PredictRequest,
    ScoreRequest,
    UpdateRequest,
)
from nbsql.api.rows import Rows
from nbsql.api.stored import OpenModel, save_as_file
from nbsql.data import values
from nbsql.data.columns import Kind, Table
from nbsql.errors import UsageError, listed
from nbsql.model.deciding import Rule
from nbsql.model.parameters import Parameters
from nbsql.model.predict_one import Prediction
from nbsql.options import PathName
from nbsql.predict.fitted import Fitted
from nbsql.present.evaluation import Evaluation
from nbsql.present.summary import Summary
from nbsql.storage import file_format
from nbsql.storage.in_file import FileStorage


class Model:
    """Holds the counts as they were when it was fitted or opened. Threads may share one."""

    __module__ = "nbsql"  # the name that a pickle finds it by

    def __init__(self, opened: OpenModel) -> None:
        self._opened = opened
        self._changing = threading.Lock()

    @property
    def parameters(self) -> Parameters:
        return self._fitted.parameters

    @property
    def name(self) -> str | None:
        return self._opened.name

    @property
    def target(self) -> str:
        return self.parameters.spec.target

    @property
    def fitted_at(self) -> datetime | None:
        """In UTC. None for a model from before nbsql recorded it."""
        return self.parameters.fitted_at

    @property
    def features(self) -> list[str]:
        return list(self.kinds)

    @property
    def classes(self) -> list[Any]:
        kind = self.parameters.spec.target_kind
        return [values.value_of(label, kind) for label in self.parameters.classes]

    @property
    def kinds(self) -> dict[str, Kind]:
        """The kind of each column that scoring reads."""
        return self._fitted.kinds

    @property
    def tables(self) -> list[Table]:
        return self._opened.table_names

    def predict(self, table: Any = None, **options: Unpack[PredictKeywords]) -> Rows | None:
        """Lazy rows, or None if they went `into` a table, a `view` or an `output` file."""
        return self._score(PredictRequest.parse({"table": table, **options}))

    def explain(self, table: Any = None, **options: Unpack[ExplainKeywords]) -> Rows | None:
        """What each feature adds to each prediction."""
        return self._score(ExplainRequest.parse({"table": table, **options}))

    def predict_one(
        self, row: Mapping[str, Any], **options: Unpack[DecisionKeywords]
    ) -> Prediction:
        """What `predict` gives for this row, with no query."""
        fitted, rule = self._fitted, None
        if options:
            rule = Rule.of(PredictOneRequest.parse(options).decision, fitted.parameters)
        return fitted.single.predict(row, rule)

    def evaluate(self, table: Any = None, **options: Unpack[JudgeKeywords]) -> Evaluation:
        """Judges this model on labelled rows."""
        request = EvaluateRequest.parse({"table": table, **options})
        request.refuse_fitting_options()
        refuse_model_option(request)
        return evaluating.judge(self._opened, request)

    def drift(self, table: Any = None, **options: Unpack[DriftKeywords]) -> drifting.Drift:
        """How these rows differ from those that the model learned."""
        request = DriftRequest.parse({"table": table, **options})
        refuse_model_option(request)
        return drifting.drift(self._opened, request)

    def update(self, table: Any = None, **options: Unpack[ChangeKeywords]) -> Model:
        """Adds these rows' counts, here and where the model is stored."""
        return self._change(UpdateRequest.parse({"table": table, **options}))

    def forget(self, table: Any = None, **options: Unpack[ChangeKeywords]) -> Model:
        """Takes these rows' counts out, here and where the model is stored."""
        return self._change(ForgetRequest.parse({"table": table, **options}))

    def show(self) -> Summary:
        return Summary(self.parameters)

    def save(self, path: PathName, replace: bool = False) -> None:
        save_as_file(self._opened, path, replace=replace)

    @property
    def _fitted(self) -> Fitted:
        return self._opened.fitted

    def _score(self, request: ScoreRequest) -> Rows | None:
        refuse_model_option(request)
        return scoring.score(self._opened, request)

    def _change(self, request: ChangeRequest) -> Model:
        refuse_model_option(request)
        with self._changing:
            self._opened = changing.change(self._opened, request)
        return self

    @override
    def __repr__(self) -> str:
        return f"<nbsql.Model of {self.target!r}: {listed(self.classes)}>"

    def _repr_html_(self) -> str:
        return self.show()._repr_html_()

    @override
    def __getstate__(self) -> dict[str, str | None]:
        """A pickle holds what a model's file does, and that file's path, but no connection."""
        path = self.name if isinstance(self._opened.storage, FileStorage) else None
        return {"model": file_format.to_json(self.parameters), "path": path}

    def __setstate__(self, state: dict[str, str]) -> None:
        parameters = file_format.from_bytes(state["model"].encode(), "The pickled model")
        storage = FileStorage(Path(state["path"])) if state["path"] else None
        Model.__init__(self, OpenModel(Fitted(parameters), storage))

    def __copy__(self) -> Model:
        return Model(self._opened)

    def __deepcopy__(self, _: object) -> Model:
        return self.__copy__()  # the counts never change in place


def refuse_model_option(
    request: ScoreRequest | ChangeRequest | EvaluateRequest | DriftRequest,
) -> None:
    if request.choice.model is not None:
        raise UsageError(
            f"The option 'model' belongs to db.{request.verb}, not to a model that is open."
        )
