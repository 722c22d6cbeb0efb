"""Loads a file of JSON objects, one for each row."""

import re
from collections.abc import Collection
from pathlib import Path

from nbsql.files.cells import Cells
from nbsql.files.duckdb_sql import exact_path, subquery
from nbsql.files.staging import StagingTable


def load_json(staging: StagingTable, file: Path) -> Cells:
    path = exact_path(file)
    type_names = {
        name: type_name for name, type_name, *_ in staging.run("describe_json", path=path)
    }
    keys = list(type_names)
    if may_be_renamed(keys):
        keys = [key for (key,) in staging.run("json_keys", path=path)]
        rows = subquery("read_json_by_pointer", path=path, pointers=list(map(pointer_to, keys)))
    else:
        rows = subquery("read_json", path=path, keys=keys)
    staging.load_cells(rows, len(keys))
    cells = Cells(staging, keys)
    cells.decimal = "."
    for position, type_name in enumerate(type_names.values()):
        if type_name.endswith((")", "]")):  # as in STRUCT(a BIGINT) and BIGINT[]
            cells.nested.add(position)
    cells.survey()
    return cells


def pointer_to(key: str) -> str:
    return "/" + key.replace("~", "~0").replace("/", "~1")


def may_be_renamed(names: Collection[str]) -> bool:
    """DuckDB calls a key T_1 where there is a t before it, and then cannot find it by that name."""
    lower = {name.lower() for name in names}
    numbered = [re.fullmatch(r"(.*)_\d+", name) for name in lower]
    return any(match and match[1] in lower for match in numbered)
