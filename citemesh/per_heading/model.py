"""A trained model of one classifier per heading."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
import pyarrow.parquet as pq
from numpy.typing import NDArray
from scipy import sparse

from citemesh.features.relations import feature_graph
from citemesh.features.space import FeatureSpace
from citemesh.model.base import Model, Scores
from citemesh.per_heading.problem import Classifiers
from citemesh.store.sealed import Relations, SealedDatabase
from citemesh.store.selection import DocIds

CUT_OFF = 0.5
_CANDIDATES = 100
_FRAMES = ("headings", "training_documents", "terms")
_CLASSIFIERS = {
    "Linear": "citemesh.per_heading.linear:Linear",
    "Votes": "citemesh.per_heading.trees:Votes",
    "Boosters": "citemesh.per_heading.trees:Boosters",
}


@dataclass(eq=False)
class PerHeadingModel(Model):
    kind: ClassVar[str] = "per_heading"

    card: dict[str, Any]
    space: FeatureSpace
    classifiers: Classifiers
    frames: dict[str, pl.DataFrame]  # `headings` has descriptor_ui, name and count_documents.

    @property
    def training_documents(self) -> pl.DataFrame:
        return self.frames["training_documents"]

    @property
    def terms(self) -> pl.DataFrame:
        return self.frames["terms"]

    @property
    def heading_counts(self) -> pl.DataFrame:
        return self.frames["headings"].select("descriptor_ui", "count_documents")

    @property
    def scope(self) -> list[str]:
        return self.frames["headings"]["descriptor_ui"].to_list()

    def open_database(self) -> SealedDatabase:
        graph = {**feature_graph(), **self.space.graph}
        return SealedDatabase(graph, self.space.values, is_for_batches=True)

    def score(self, batch: Relations) -> Scores:
        matrix, doc_ids = self.space.matrix_in(batch), batch.get("doc_ids")
        margins = self.classifiers.margins(scaled(matrix, self.space))
        featureless = doc_ids[np.diff(matrix.indptr) == 0]
        return Scores(candidates(margins, doc_ids, self.frames["headings"]), pl.Series(featureless))

    def write(self, folder: Path) -> None:
        self.space.write(folder)
        self.classifiers.write(folder)
        for name, frame in self.frames.items():
            frame.write_parquet(folder / f"{name}.parquet")

    @classmethod
    def read(cls, folder: Path, card: dict[str, Any]) -> Self:
        files = {name: pq.ParquetFile(folder / f"{name}.parquet") for name in _FRAMES}
        return cls(
            card,
            FeatureSpace.read(folder, card["features"], card.get("annotators", ())),
            resolve_name(_CLASSIFIERS[card["classifiers"]]).read(folder),
            {name: pl.DataFrame(file.read()) for name, file in files.items()},
        )


def scaled(matrix: sparse.csr_array, space: FeatureSpace) -> sparse.csr_array:
    """Or one large value, such as a text's length, would drown all the other features."""
    if "scale" in space.columns.columns:
        matrix.data /= space.columns["scale"].to_numpy()[matrix.indices]
    return matrix


def candidates(
    margins: NDArray[np.float32], doc_ids: DocIds, headings: pl.DataFrame
) -> pl.DataFrame:
    """A score is the logistic of the margin: it ranks, but is not a calibrated probability."""
    floors = np.sort(margins, axis=1)[:, -min(_CANDIDATES, margins.shape[1]), None]
    rows, columns = np.nonzero(margins >= np.minimum(floors, 0))
    kept = margins[rows, columns]
    scores = 0.5 + 0.5 * np.tanh(kept / 2)
    return headings[columns].select(
        pl.Series("doc_id", doc_ids[rows]),
        "descriptor_ui",
        "name",
        pl.Series("score", np.where(kept > 0, scores, np.minimum(scores, CUT_OFF - 1e-6))),
    )
