"""A method gives a model's weights, and says whether it can be updated."""

from dataclasses import fields

import pytest
from pytest import approx
from samples import T

import nbsql
from nbsql.options import ModelOptions
from nbsql.train.methods import METHODS
from nbsql.train.methods.naive import Naive


class Halved(Naive):
    can_update = False

    def weights(self, splits, classes=()):
        result = super().weights(splits, classes)
        for model in result:
            for by_value in model.cells.values():
                for weights in by_value.values():
                    weights[:] = [weight / 2 for weight in weights]
        return result


def test_the_option_lists_every_method():
    (method,) = [each for each in fields(ModelOptions) if each.name == "method"]
    assert list(method.metadata["choices"]) == list(METHODS)


def test_scoring_uses_the_methods_weights_and_update_asks_it_first(embedded, monkeypatch):
    monkeypatch.setitem(METHODS, "naive", Halved())
    embedded.table("t", "color size y", T)
    db = embedded.connect()
    model = db.fit("t", target="y", smoothing="laplace")
    expected = approx(216**0.5 / (216**0.5 + 25**0.5))
    assert model.predict_one({"color": "red", "size": "S"}).probability == expected
    (row,) = model.predict("t", where="color = 'red' AND size = 'S'")
    assert row.probability == expected
    for change in model.update, model.forget, lambda table: nbsql.emit.update(table, source=db):
        with pytest.raises(nbsql.Error, match="cannot take rows in or out"):
            change("t")
