"""What Parquet files say about their columns that DuckDB's own reading of them loses."""

import base64
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from nbsql.errors import Error
from nbsql.files.staging import StagingTable


@dataclass(frozen=True)
class ArrowTypes:
    """As pandas, Polars and Arrow record them, by column name."""

    categorical: set[str]
    duration_units: dict[str, str]


def own_names(staging: StagingTable, paths: Sequence[str], stored: Sequence[str]) -> dict[str, str]:
    """The files' names by DuckDB's, if it renamed a column T because there is also a t."""
    headers = set(read_headers(staging, paths))
    if not any(map(has_case_twins, headers)):
        return {}
    if len(headers) > 1:
        raise Error(
            f"{staging.place} has columns whose names differ only by case, so all "
            "its files need the same columns in the same order. Rename one."
        )
    [header] = headers
    pairs = zip(stored, header, strict=False)  # key=value columns come last
    return {renamed: own for renamed, own in pairs if header.count(own) == 1}


def has_case_twins(header: Sequence[str]) -> bool:
    return len({name.lower() for name in header}) < len(set(header))


def read_headers(staging: StagingTable, paths: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Each file's column names. A schema lists its root, then each column and its parts."""
    nodes = iter(staging.run("parquet_schema", paths=paths))
    for _root, width in nodes:
        names = []
        for _ in range(width):
            name, parts_left = next(nodes)
            names.append(name)
            while parts_left:
                _part, inner_parts = next(nodes)
                parts_left += inner_parts - 1
        yield tuple(names)


def arrow_types(staging: StagingTable, paths: Sequence[str]) -> ArrowTypes:
    categorical = set()
    units = defaultdict(set)
    for (encoded,) in staging.run("arrow_schemas", paths=paths):
        import pyarrow  # slow to import, and not needed for files that Arrow did not write

        for field in decoded_schema(encoded, staging.place):
            if pyarrow.types.is_dictionary(field.type):
                categorical.add(field.name)
            elif pyarrow.types.is_duration(field.type):
                units[field.name].add(field.type.unit)
    for name, found in units.items():
        if len(found) > 1:
            raise Error(
                f"The files of {staging.place} hold the durations of {name!r} in different "
                f"units ({', '.join(sorted(found))}). Save them in one."
            )
    return ArrowTypes(categorical, {name: found.pop() for name, found in units.items()})


def decoded_schema(encoded: bytes, place: str) -> Any:
    import pyarrow

    try:
        return pyarrow.ipc.read_schema(pyarrow.py_buffer(base64.b64decode(encoded)))
    except (ValueError, pyarrow.ArrowException) as error:
        raise Error(f"Cannot read the Arrow types of {place}: {error}") from error
