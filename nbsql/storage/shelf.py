"""Where models are kept: in tables or in files. Guards whatever is there against overwriting."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from nbsql.data.columns import Table, match_name
from nbsql.errors import Error, listed, not_found
from nbsql.files.whole_files import check_folder, locked_file, whole_file
from nbsql.model.parameters import Parameters
from nbsql.model.spec import Spec
from nbsql.sessions.session import Session
from nbsql.storage import formats
from nbsql.storage.plans import PARTS, Store


def refuse_other(old: Spec, new: Spec, place: object) -> None:
    if (old.source, old.target) != (new.source, new.target):
        raise Error(
            f"{place} is a model of {old.target!r} in {old.source}. Choose another --model,"
            " or add --replace to overwrite it."
        )


class FileShelf:
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, str(path)

    def claim(self, spec: Spec, overwrite: bool) -> None:
        if self.path.suffix.lower() != ".json":
            raise Error(f"A model is saved under a name that ends in .json, not as {self.path}.")
        check_folder(self.path)
        if self.path.exists() and not overwrite:
            try:
                old = self.load()
            except Error as failure:
                raise Error(f"{failure} To overwrite the file, add --replace.") from None
            refuse_other(old.spec, spec, self.path)

    def load(self) -> Parameters:
        return formats.read_file(self.path)

    def spec(self) -> Spec:
        return self.load().spec

    def save(self, parameters: Parameters, overwrite: bool) -> None:
        check_folder(self.path)
        with locked_file(self.path):
            self.write(parameters, overwrite)

    def write(self, parameters: Parameters, overwrite: bool) -> None:
        self.claim(parameters.spec, overwrite)
        with whole_file(self.path) as draft:
            draft.write_text(formats.to_json(parameters), encoding="utf-8")

    def change(self, changed: Callable[[Parameters], Parameters]) -> Parameters:
        """Read and rewrite under one lock, so that two updates at once both count."""
        with locked_file(self.path):
            parameters = changed(self.load())
            self.write(parameters, overwrite=True)
        return parameters

    def drop(self) -> None:
        self.load()  # only a model is ours to delete
        with locked_file(self.path):
            self.path.unlink(missing_ok=True)


class TableShelf:
    def __init__(self, session: Session, name: Table) -> None:
        self.session, self.store, self.name = session, Store(session.dialect, name), str(name)

    @classmethod
    def find(cls, session: Session, name: Table) -> "TableShelf":
        """The model that a name means if there is one, in any letter case or visible schema."""
        info = session.locate(Store(session.dialect, name).tables()["info"])
        return cls(session, info.renamed(info.name[: -len("_info")]) if info else name)

    def present(self) -> dict[str, Table]:
        known = list(self.session.tables(self.store.name.schema))
        tables = self.store.tables()
        return {part: table for part, table in tables.items() if match_name(table.name, known)}

    def is_ours(self, part: str, table: Table) -> bool:
        return {name.lower() for name in self.session.column_names(table)} - {"line"} == set(
            PARTS[part]
        )

    def own_tables(self) -> dict[str, Table]:
        present = self.present()
        for part, table in present.items():
            if not self.is_ours(part, table):
                raise Error(f"The table {table} was not made by nbsql. Choose another --model.")
        return present

    def spec(self) -> Spec | None:
        """None if there is no model, or only the empty tables of a failed first fit."""
        rows = self.session.rows(self.store.read(whole=False))
        return formats.spec_from_rows(rows, self.name) if rows else None

    def claim(self, spec: Spec, overwrite: bool) -> None:
        for table in self.store.written.values():
            self.store.relation(table)  # refuses a name that is too long, before any work
        with self.session.transaction():
            if "info" in self.own_tables() and not overwrite and (old := self.spec()):
                refuse_other(old, spec, self.name)

    def load(self) -> Parameters:
        with self.session.transaction():
            present = self.present()
            whole = len(present) == len(PARTS) and self.is_ours("info", present["info"])
            rows = self.session.rows(self.store.read()) if whole else []
            if any(row[0] == 1 for row in rows):
                return formats.from_rows(rows, self.name)
            if present and not whole and "info" in present:
                raise Error(f"Some tables of the model {self.name} are gone. Fit it again.")
            raise not_found("model", self.name, self.names(self.session, self.store.name.schema))

    def save(self, parameters: Parameters, overwrite: bool, scratch: Table | None = None) -> None:
        dialect = self.session.dialect
        first = dialect.transactions and not dialect.transactional_ddl and not self.present()
        try:
            self.session.apply(self.store.save(parameters, overwrite, scratch))
        except BaseException:
            with suppress(Error):
                if first and not self.spec():  # the new tables were not rolled back
                    self.session.apply(self.store.drop())
            raise

    def change(self, changed: Callable[[Parameters], Parameters]) -> Parameters:
        """Read and rewrite under one lock, so that two updates at once both count."""
        self.load()
        with self.session.transaction(write=True):
            self.session.run(*self.store.lock())
            parameters = changed(self.load())
            plan = self.store.save(parameters, overwrite=True)
            self.session.apply(replace(plan, setup=()) if plan.dialect.transactions else plan)
        return parameters

    def drop(self) -> None:
        if not self.own_tables():
            raise not_found("model", self.name, self.names(self.session, self.store.name.schema))
        self.session.apply(self.store.drop())

    @classmethod
    def names(cls, session: Session, schema: tuple[str, ...] = ()) -> list[str]:
        if not session.dialect.writes:
            return []
        with session.transaction():
            known = session.tables(schema)
            folded = {name.lower() for name in known}
            stems = [name[:-5] for name in known if name.lower().endswith("_info")]
            shelves = [
                cls(session, Table((*schema, stem)))
                for stem in sorted(stems)
                if all(f"{stem.lower()}_{part}" in folded for part in PARTS)
            ]
            return [
                each.name for each in shelves if each.is_ours("info", each.store.tables()["info"])
            ]


def only_model(names: list[str]) -> str:
    if not names:
        raise Error("There is no model here. Make one with nbsql fit, or name one with --model.")
    if len(names) > 1:
        raise Error(f"Choose a model with --model: {listed(names, 20)}.")
    return names[0]
