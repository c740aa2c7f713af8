"""A model, as Python programs use it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citemesh import locations
from citemesh.api.warehouse import Warehouse
from citemesh.locations import Paths, StrPath, listed
from citemesh.progress import Progress, silent
from citemesh.readers.format import ReadOptions
from citemesh.store import warehouse_file

# Methods import what they need, so that each command starts without the others' libraries.
if TYPE_CHECKING:
    from citemesh.evaluation import Evaluation
    from citemesh.model.base import Model
    from citemesh.prediction import Predictions


def load_model(folder: StrPath | None = None) -> TrainedModel:
    """The model in `folder`, or the default one."""
    from citemesh.model.folder import read_model

    path = locations.model_path(folder)
    return TrainedModel(path, read_model(path))


@dataclass(frozen=True)
class TrainedModel:
    path: Path
    model: Model

    @property
    def card(self) -> dict[str, Any]:
        """What it was trained on, its cut-off and its held-out scores."""
        return self.model.card

    def predict(self, records: Iterable[str | Mapping[str, Any]] | str) -> list[dict[str, Any]]:
        """Suggest headings for texts, or for dicts with the keys of citemesh's JSON Lines."""
        return [record for batch in self.predict_records(records) for record in batch.records()]

    def predict_records(
        self, records: Iterable[str | Mapping[str, Any]] | str
    ) -> Iterator[Predictions]:
        from citemesh.prediction import predict_records
        from citemesh.readers.fields import record_from_fields, record_from_text

        parsed = [
            record_from_text(entry) if isinstance(entry, str) else record_from_fields(entry, False)
            for entry in ([records] if isinstance(records, str | Mapping) else records)
        ]
        return predict_records(self.model, parsed) if parsed else iter(())

    def predict_files(
        self, paths: Paths, options: ReadOptions | None = None, progress: Progress = silent
    ) -> Iterator[Predictions]:
        from citemesh.prediction import predict_files

        return predict_files(self.model, listed(paths), options or ReadOptions(), progress)

    def predict_documents(
        self, warehouse: Warehouse, where: str | None = None, progress: Progress = silent
    ) -> Iterator[Predictions]:
        from citemesh.prediction import predict_documents
        from citemesh.store.selection import select_documents

        with warehouse_file.reading(warehouse.path) as database:
            doc_ids = select_documents(database, where)
            yield from predict_documents(self.model, database, doc_ids, progress)

    def evaluate(
        self,
        source: Warehouse | Paths,
        where: str | None = None,
        allow_training_documents: bool = False,
        options: ReadOptions | None = None,
        progress: Progress = silent,
    ) -> Evaluation:
        """Score the labelled documents of a warehouse or of files."""
        from citemesh.evaluation import evaluate_documents, evaluate_files

        choices = (where, allow_training_documents, progress)
        if not isinstance(source, Warehouse):
            return evaluate_files(self.model, listed(source), options or ReadOptions(), *choices)
        with warehouse_file.reading(source.path) as database:
            return evaluate_documents(self.model, database, *choices)
