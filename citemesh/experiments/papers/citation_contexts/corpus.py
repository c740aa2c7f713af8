"""The documents of the study, their classes and their split."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citemesh.runtime.errors import InputError, WarehouseError
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.selection import DocIds, select_documents

Assigned = NDArray[np.bool_]  # Documents by classes.


@dataclass(frozen=True)
class CitationStudySettings:
    top: int = 20
    window_words: int = 50
    section_weights: str = "corpus"
    combining: str = "counts"

    def __post_init__(self) -> None:
        if self.top < 1 or self.window_words < 0:
            raise InputError("top must be 1 or more, and window_words 0 (whole paragraph) or more")
        if self.section_weights not in ("corpus", "published"):
            raise InputError("section_weights must be corpus or published")
        if self.combining not in ("counts", "normalised"):
            raise InputError("combining must be counts or normalised")


class Corpus:
    def __init__(self, name: str, documents: pl.DataFrame, labels: pl.DataFrame, top: int) -> None:
        self.name = name
        self.documents = documents
        self.doc_ids: DocIds = documents["doc_id"].to_numpy()
        self.is_held_out = documents["is_held_out"].to_numpy()
        self.folds = documents["fold"].to_numpy()
        self.count_bodies = int(documents["has_body"].sum())
        labels = labels.join(documents.select("doc_id", "is_held_out"), on="doc_id")
        self.development_labels = labels.filter(~pl.col("is_held_out"))
        # Held-out labels choose nothing, not even the classes.
        self.classes = (
            labels.group_by("descriptor_ui", "name")
            .agg(development=(~pl.col("is_held_out")).sum(), held_out=pl.col("is_held_out").sum())
            .filter(pl.col("development") > 0)
            .sort("development", "descriptor_ui", descending=[True, False])
            .head(top)
        )
        self.gold = self.assigned(labels)

    def assigned(self, pairs: pl.DataFrame) -> Assigned:
        """From (doc_id, descriptor_ui) rows. Other documents and descriptors are ignored."""
        cells = pairs.join(self.documents.with_row_index("row"), on="doc_id").join(
            self.classes.with_row_index("column"), on="descriptor_ui"
        )
        matrix = np.zeros((len(self.doc_ids), len(self.classes)), bool)
        matrix[cells["row"].to_numpy(), cells["column"].to_numpy()] = True
        return matrix


def read_corpora(
    warehouse: Database, where: str | None, settings: CitationStudySettings
) -> tuple[Corpus, Corpus]:
    """The labelled documents that are cited in some text, and those that have a body."""
    warehouse.set_variable("window_words", settings.window_words)
    doc_ids = select_documents(warehouse, where, labelled=True)
    documents = warehouse.frame(
        sql_files.script("citation_experiment/targets"), selected_documents=doc_ids
    )
    targets = documents.filter(pl.col("count_contexts") > 0)
    if targets.is_empty():
        raise WarehouseError(
            "no labelled document is cited in a full text; "
            "ingest JATS articles, and the MEDLINE records that they cite"
        )
    used = documents.filter(pl.col("has_body") | (pl.col("count_contexts") > 0))[
        "doc_id"
    ].to_numpy()
    labels = warehouse.frame(
        sql_files.script("citation_experiment/labels"), selected_documents=used
    )
    return (
        Corpus("targets", targets, labels, settings.top),
        Corpus("full texts", documents.filter("has_body"), labels, settings.top),
    )
