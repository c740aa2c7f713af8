"""The trained default model."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import polars as pl
from scipy import sparse

from citemesh.indexer import details, explanation
from citemesh.indexer.details.reasons import reasons
from citemesh.indexer.label_flags import having
from citemesh.indexer.migration import migrate
from citemesh.indexer.pipeline import Pipeline
from citemesh.learners.stored import StoredValues
from citemesh.model.base import Model, Scores
from citemesh.store import sql_files
from citemesh.store.sealed import Relations, SealedDatabase


@dataclass(eq=False)
class Indexer(Model):
    kind: ClassVar[str] = "indexer"
    can_explain: ClassVar[bool] = True

    card: dict[str, Any]
    definitions: dict[str, str]  # Its SQL, as it was trained.
    parts: dict[str, Any]  # What it learned: tables, matrices and rankers.

    def open_database(self) -> SealedDatabase:
        graph = Pipeline(**self.card["pipeline"]).graph(self.definitions)
        return SealedDatabase(graph, self.parts, is_for_batches=True)

    def score(self, batch: Relations) -> Scores:
        floors = self.card["familiarity"].items()
        is_unfamiliar = pl.any_horizontal(pl.col(name) < floor for name, floor in floors)
        candidates = batch.get("scored_candidates")
        return Scores(candidates, batch.frame("familiarity").filter(is_unfamiliar)["doc_id"])

    def details(self, batch: Relations, cut_offs: dict[str, float], explain: bool) -> pl.DataFrame:
        frames = []
        for kind, name in zip(cut_offs, details.outputs(cut_offs), strict=True):
            scored: pl.DataFrame = batch.get(name)
            is_suggested = (scored["score"] >= cut_offs[kind]).alias("is_suggested")
            is_kept = is_suggested | (kind == "major")
            kept = scored.hstack([is_suggested]).filter(is_kept)
            frames.append(kept.hstack([reasons(batch, kind, is_kept)]) if explain else kept)
        return pl.concat(frames)

    def explain(self, batch: Relations, pairs: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        labels = self._labels.select("descriptor_ui", "label_id")
        pairs = pairs.select("doc_id", "descriptor_ui").join(labels, on="descriptor_ui")
        return explanation.explain(batch, pairs)

    @cached_property
    def training_documents(self) -> pl.DataFrame:
        return pl.DataFrame(self.parts["training_documents"])

    @cached_property
    def terms(self) -> pl.DataFrame:
        return pl.DataFrame(self.parts["label_terms"])

    @property
    def heading_counts(self) -> pl.DataFrame:
        counts = having(self.parts["label_flags"], "is_assigned").sum(axis=0)
        counted = self._labels.select("descriptor_ui", count_documents=pl.Series(counts))
        return counted.filter(pl.col("count_documents") > 0)

    @cached_property
    def _labels(self) -> pl.DataFrame:
        return pl.DataFrame(self.parts["labels"])

    def write(self, folder: Path) -> None:
        sql_files.write_folder(folder / "sql", self.definitions)
        for name, part in self.parts.items():
            StoredValues(folder).save(name, part)

    @classmethod
    def read(cls, folder: Path, card: dict[str, Any]) -> Self:
        definitions, parts = sql_files.read_folder(folder / "sql"), dict(StoredValues(folder))
        for part in parts.values():
            if isinstance(part, sparse.csr_array):
                part.check_format()  # A damaged index would crash the process.
        migrate(card, definitions, parts)
        return cls(card, definitions, parts)
