"""One file for each engine: its spellings, limits, types, catalog and session.

Each file ends in an ENGINE, by which it is found. None imports its driver until it connects.
"""

import functools
import importlib
import pkgutil

from nbsql.errors import UsageError
from nbsql.query.writing import WritingDialect
from nbsql.sessions.engine import Engine


@functools.cache
def engine_in(module: str) -> Engine:
    engine: Engine = importlib.import_module(f"{__name__}.{module}").ENGINE
    return engine


def engine_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def find_engine(name: str) -> Engine | None:
    """By SQLAlchemy's name for it, which is its file's, or by an alias."""
    name = name.lower()
    if name in engine_names():
        return engine_in(name)
    for engine in map(engine_in, engine_names()):
        if name in engine.aliases:
            return engine
    return None


def named_dialect(name: str) -> WritingDialect:
    if engine := find_engine(name):
        return engine.dialect
    raise UsageError(f"There is no dialect {name!r}. Choose from {', '.join(engine_names())}.")
