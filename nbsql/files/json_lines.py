"""Loads a file of JSON objects, one for each row."""

import re
from collections.abc import Collection
from pathlib import Path

from nbsql.files.cells import Cells
from nbsql.files.store import Store, literal_path


def load_json(store: Store, file: Path, scratch: Path) -> Cells:
    path = literal_path(file)
    types = {name: type_name for name, type_name, *_ in store.run("describe_json", path=path)}
    keys = list(types)
    if may_be_renamed(keys):
        keys = [key for (key,) in store.run("json_keys", path=path)]
        pointers = ["/" + key.replace("~", "~0").replace("/", "~1") for key in keys]
        store.run("load_json_by_pointer", path=path, pointers=pointers)
    else:
        store.run("load_json", path=path, names=keys)
    cells = Cells(store, keys)
    cells.decimal = "."
    cells.nested = {at for at, name in enumerate(types.values()) if name.endswith((")", "]"))}
    cells.survey()
    return cells


def may_be_renamed(names: Collection[str]) -> bool:
    """DuckDB calls a key T_1 where there is a t before it, and then cannot find it by that name."""
    lower = {name.lower() for name in names}
    numbered = [re.fullmatch(r"(.*)_\d+", name) for name in lower]
    return any(match and match[1] in lower for match in numbered)
