"""A model that is kept in a file."""

from collections.abc import Callable
from pathlib import Path

from nbsql.errors import Error
from nbsql.files.whole_files import check_folder, locked_file, whole_file
from nbsql.model.parameters import Parameters
from nbsql.model.spec import Spec
from nbsql.storage import file_format
from nbsql.storage.integrity import refuse_other_model
from nbsql.storage.table_format import Heading


class FileStorage:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = str(path)

    def claim(self, spec: Spec, overwrite: bool) -> None:
        """Refuses, before any work, a place that this model may not take."""
        if self.path.suffix.lower() != ".json":
            raise Error(f"A model is saved under a name that ends in .json, not as {self.path}.")
        check_folder(self.path)
        if self.path.exists() and not overwrite:
            try:
                old = self.load()
            except Error as failure:
                raise Error(f"{failure} To overwrite the file, add --replace.") from None
            refuse_other_model(old.spec, spec, self.path)

    def load(self) -> Parameters:
        return file_format.read_file(self.path)

    def heading(self) -> Heading:
        model = self.load()
        return Heading(model.spec, model.fitted_at)

    def save(self, parameters: Parameters, overwrite: bool) -> None:
        check_folder(self.path)
        with locked_file(self.path):
            self.write(parameters, overwrite)

    def write(self, parameters: Parameters, overwrite: bool) -> None:
        self.claim(parameters.spec, overwrite)
        with whole_file(self.path) as draft:
            draft.write_text(file_format.to_json(parameters), encoding="utf-8")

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
