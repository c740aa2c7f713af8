"""A warehouse, as Python programs use it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citemesh import locations
from citemesh.locations import Paths, StrPath, listed
from citemesh.progress import Progress, silent
from citemesh.readers.format import ReadOptions
from citemesh.store import warehouse_file
from citemesh.store.beside import show_files_beside

# Methods import what they need, so that each command starts without the others' libraries.
if TYPE_CHECKING:
    import polars as pl

    from citemesh.api.trained_model import TrainedModel
    from citemesh.indexer.settings import Settings
    from citemesh.ingest import IngestReport


def open_warehouse(path: StrPath | None = None) -> Warehouse:
    """The warehouse at `path`, or the default one. The first `ingest` creates it."""
    return Warehouse(locations.warehouse_path(path))


@dataclass(frozen=True)
class Warehouse:
    """Holds the file open only during a call, so that it never blocks another process."""

    path: Path

    def ingest(
        self, paths: Paths, options: ReadOptions | None = None, progress: Progress = silent
    ) -> IngestReport:
        """Load files, folders and archives. The report lists what did not load."""
        from citemesh.ingest import ingest

        with warehouse_file.writing(self.path) as database:
            return ingest(database, listed(paths), options, progress)

    def sql(self, query: str, parameters: Sequence[Any] | None = None) -> pl.DataFrame:
        """Run a read-only query. Files beside the warehouse, such as `runs`, appear as views."""
        with warehouse_file.reading(self.path) as database:
            show_files_beside(database)
            return database.frame(query, parameters)

    def status(self) -> dict[str, Any]:
        """Counts of what the warehouse holds."""
        from citemesh.store import sql_files

        return self.sql(sql_files.script("reports/status")).row(0, named=True)

    def train(
        self,
        where: str | None = None,
        model: StrPath | None = None,
        settings: Settings | None = None,
        progress: Progress = silent,
    ) -> TrainedModel:
        """Train on the labelled documents that match `where`, and save to the folder `model`."""
        from citemesh.api.trained_model import TrainedModel
        from citemesh.model.folder import check_destination, save_model
        from citemesh.training import train

        folder = locations.model_path(model, self.path)
        check_destination(folder)
        with warehouse_file.reading(self.path) as database:
            trained = train(database, where, settings, progress)
        save_model(trained, folder)
        return TrainedModel(folder, trained)
