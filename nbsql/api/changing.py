"""update and forget: count some rows, and add those counts to a model or take them out."""

from dataclasses import replace

from nbsql.api.readers import rows_for_model
from nbsql.api.requests import ChangeRequest
from nbsql.api.stored import OpenModel
from nbsql.errors import Error, UsageError
from nbsql.model.parameters import Counts, Parameters
from nbsql.model.spec import Spec
from nbsql.options import RowOptions
from nbsql.predict.fitted import Fitted
from nbsql.sources.reader import Reader
from nbsql.sources.reading import Reading
from nbsql.sources.spelling import spelt_for
from nbsql.train.fit import count_more_rows, with_counts
from nbsql.train.methods import method_named


def change(model: OpenModel, request: ChangeRequest) -> OpenModel:
    """Changes what is stored now, which may be newer than `model`."""
    refuse_fixed_model(model.parameters.spec.method)
    reader, rows = rows_for_model(model.reader, request)

    def changed(old: Parameters) -> Parameters:
        refuse_another_model(model, old.spec)
        refuse_fixed_model(old.spec.method)
        counts = count_rows(reader, rows, old)
        return with_counts(old, counts, request.sign, reader.session.dialect.limits)

    # A fit takes the session before the model's file too, so neither can wait for the other.
    with reader.session.lock:
        parameters = model.storage.change(changed) if model.storage else changed(model.parameters)
    return replace(model, fitted=Fitted(parameters))


def refuse_fixed_model(method: str) -> None:
    if not method_named(method).can_update:
        raise Error(
            f"A {method} model cannot take rows in or out. Fit it again, or use --method tan,"
            " which can be updated."
        )


def refuse_another_model(model: OpenModel, stored: Spec) -> None:
    opened = model.parameters.spec
    if stored.source != opened.source or stored.target != opened.target:
        raise Error(
            f"{model.name} is now a model of {stored.target!r} in {stored.source}, and no"
            " longer the one that was opened. Nothing was changed; open it again."
        )


def count_rows(reader: Reader, rows: RowOptions, model: Parameters) -> Counts:
    """With the model's own features and bins."""
    spec = model.spec
    reading = Reading(spec.kinds | {spec.target: spec.target_kind}, strict=False)
    with reader.session.transaction():
        source = reader.source(rows, reading, spec.target)
        if spec.long and not source.long:
            raise UsageError("This model was fitted on vertical rows, so these need --long too.")
        return count_more_rows(reader.session, spelt_for(source, model, labelled=True), model)
