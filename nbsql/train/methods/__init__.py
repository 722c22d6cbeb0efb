"""The methods, each in a file or a folder of its own."""

from nbsql.train.methods.method import Method
from nbsql.train.methods.naive import Naive
from nbsql.train.methods.tan import Tan
from nbsql.train.methods.tuned import Tuned

METHODS: dict[str, Method] = {"naive": Naive(), "tan": Tan(), "tuned": Tuned()}


def method_named(name: str) -> Method:
    return METHODS[name]
