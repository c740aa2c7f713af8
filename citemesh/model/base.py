"""The interface between a kind of model and `predict` and `evaluate`."""

import copy
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import polars as pl

from citemesh.model.lookups import Lookups
from citemesh.store.database import Database
from citemesh.store.selection import DocIds

# From the kind that a card names to the class that reads it.
KINDS = {
    "indexer": "citemesh.indexer.model:Indexer",
    "per_heading": "citemesh.per_heading.model:PerHeadingModel",
}


class Scores(NamedTuple):
    # doc_id, descriptor_ui, name, score. A null score: shortlisted, but dropped before the end.
    candidates: pl.DataFrame
    unfamiliar_ids: pl.Series  # Documents that are far from the training documents.


class Model(ABC):
    kind: ClassVar[str]
    # What the model was trained on and how it scored. It holds `cut_off`, the score from which
    # a heading is suggested.
    card: dict[str, Any]
    path: Path | None = None  # Whence it was read.
    lookups = Lookups()

    def looking_up(self, **changes: Any) -> Self:
        """The same model, with these fields of its `lookups` replaced."""
        model = copy.copy(self)
        model.lookups = self.lookups._replace(**changes)
        return model

    @abstractmethod
    def score(self, warehouse: Database, doc_ids: DocIds) -> Scores:
        """Score documents without reading their labels. Several threads may call it at once."""

    @property
    @abstractmethod
    def training_documents(self) -> pl.DataFrame:
        """At least pmid, pmcid, doi, text_key and has_abstract."""

    @property
    @abstractmethod
    def terms(self) -> pl.DataFrame:
        """The vocabulary that it was trained with: descriptor_ui, term, is_preferred."""

    @property
    def scope(self) -> list[str] | None:
        """The descriptors that it was asked to learn, and is judged on. None for all."""
        return None

    @abstractmethod
    def write(self, folder: Path) -> None:
        """Write all but the card into an empty folder."""

    @classmethod
    @abstractmethod
    def read(cls, folder: Path, card: dict[str, Any]) -> Self: ...
