"""Finds the model that a name means, and the place for a new one."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from nbsql.data.columns import Table
from nbsql.errors import Error, listed, notice
from nbsql.model.parameters import Parameters
from nbsql.options import PathName, require
from nbsql.predict.fitted import Fitted
from nbsql.query.source import Source
from nbsql.sources.reader import Reader
from nbsql.storage import file_format, in_tables
from nbsql.storage.in_file import FileStorage
from nbsql.storage.in_tables import TableStorage
from nbsql.storage.in_warehouse import existing_storage, place_for
from nbsql.storage.tables import ModelTables, default_name

Storage = FileStorage | TableStorage


@dataclass(frozen=True)
class OpenModel:
    """A model's counts as they were read, where it is kept, and the rows it was opened beside."""

    fitted: Fitted
    storage: Storage | None = None
    reader: Reader | None = None

    @property
    def parameters(self) -> Parameters:
        return self.fitted.parameters

    @property
    def name(self) -> str | None:
        return self.storage.name if self.storage else None

    @property
    def tables(self) -> ModelTables | None:
        return self.storage.tables if isinstance(self.storage, TableStorage) else None

    @property
    def table_names(self) -> list[Table]:
        return list(self.tables.parts.values()) if self.tables else []


class Listing(NamedTuple):
    """A line of nbsql models."""

    model: str
    source: str | None = None
    target: str | None = None
    method: str | None = None
    fitted_at: datetime | None = None


def open_model(reader: Reader, name: PathName | None) -> OpenModel:
    """With no name, the only one there is."""
    storage = storage_named(reader, name or only_model(model_names(reader)))
    return OpenModel(Fitted(storage.load()), storage, reader)


def open_model_file(path: PathName) -> OpenModel:
    storage = FileStorage(Path(path))
    return OpenModel(Fitted(storage.load()), storage)


def save_as_file(model: OpenModel, path: PathName, *, replace: bool) -> None:
    if model.reader:
        refuse_data_file(model.reader, path)
    FileStorage(Path(path)).save(model.parameters, replace)


def model_names(reader: Reader, schema: str | None = None) -> list[str]:
    if not reader.in_memory:
        return in_tables.model_names(reader.session, Table.parse(schema).parts if schema else ())
    require(not schema, "--schema does not apply to a data file, whose models are files.")
    own = Path(f"{reader.default}.nbsql.json")
    if own.exists():
        return [str(own)]
    return sorted(map(str, Path().glob("*.nbsql.json")))


def listing_of(reader: Reader, name: str) -> Listing:
    """Reads no counts from tables. A damaged model is listed all the same."""
    try:
        heading = storage_named(reader, name).heading()
    except Error as failure:
        notice(str(failure))
        heading = None
    if heading is None:
        return Listing(name)
    spec = heading.spec
    return Listing(name, spec.source, spec.target, spec.method, heading.fitted_at)


def only_model(names: list[str]) -> str:
    if not names:
        raise Error("There is no model here. Make one with nbsql fit, or name one with --model.")
    if len(names) > 1:
        raise Error(f"Choose a model with --model: {listed(names, 20)}.")
    return names[0]


def is_model_file(name: PathName | None) -> bool:
    return name is not None and file_format.is_file(Path(name))


def storage_named(reader: Reader, name: PathName) -> Storage:
    if is_model_file(name):
        return FileStorage(Path(name))
    require(not reader.in_memory, "The model of a data file is a file: --model NAME.json")
    return existing_storage(reader.session, Table.parse(str(name)))


def storage_for_new(reader: Reader, source: Source, name: PathName | None) -> Storage | None:
    """Where a new model goes. That of a frame is only kept if it is given a name."""
    if not (reader.in_memory or is_model_file(name)):
        return place_for(reader.session, Table.parse(str(name)) if name else default_name(source))
    if not name:
        if not reader.files:
            return None
        name = Path(f"{source.table or reader.default}.nbsql.json")
    refuse_data_file(reader, name)
    return storage_named(reader, name)


def refuse_data_file(reader: Reader, path: PathName) -> None:
    if reader.holds(Path(path)):
        raise Error(f"{path} holds the rows, so the model cannot replace it.")
