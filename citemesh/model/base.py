"""The interface between a kind of model and `predict` and `evaluate`."""

import contextlib
import copy
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import polars as pl

from citemesh.features.inputs import Documents
from citemesh.model.lookups import Lookups
from citemesh.runtime.errors import ModelError
from citemesh.runtime.tasks import PerProcess
from citemesh.store.sealed import Relations, SealedDatabase

_SMALL_BATCH = 64  # Up to this many documents, planning the SQL would cost more than running it.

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
    """It lives long, and threads can share it."""

    kind: ClassVar[str]
    can_explain: ClassVar[bool] = False
    # What the model was trained on and how it scored. It holds `cut_off`, the score from which
    # a heading is suggested.
    card: dict[str, Any]
    path: Path | None = None  # Whence it was read.
    lookups = Lookups()

    def __post_init__(self) -> None:
        self._database = PerProcess(self.open_database)

    def looking_up(self, **changes: Any) -> Self:
        """The same model, with these fields of its `lookups` replaced."""
        model = copy.copy(self)
        model.lookups = self.lookups._replace(**changes)
        return model

    @contextlib.contextmanager
    def batch(self, documents: Documents, purpose: Hashable) -> Iterator[Relations]:
        """The model's relations for these documents, whose labels are not among them.

        Batches with one `purpose` share their plans, so they must ask for the same relations.
        """
        values = documents.values | {"batch_lookups": self.lookups, "new_batch": self._plain_batch}
        is_small = len(documents.values["doc_ids"]) <= _SMALL_BATCH
        plan_key = (documents.graph is None, purpose) if is_small else None
        with self._database.get().batch(values, documents.graph, plan_key) as relations:
            yield relations

    def _plain_batch(
        self, documents: Documents, purpose: Hashable
    ) -> contextlib.AbstractContextManager[Relations]:
        """For texts that no warehouse knows."""
        return self.looking_up(**Lookups()._asdict()).batch(documents, purpose)

    @abstractmethod
    def open_database(self) -> SealedDatabase:
        """With the model's SQL, and all that it learned."""

    @abstractmethod
    def score(self, batch: Relations) -> Scores: ...

    def details(self, batch: Relations, cut_offs: dict[str, float], explain: bool) -> pl.DataFrame:
        """`Predictions.details` of these kinds, which the card must list, for any heading."""
        raise NotImplementedError

    def explain(self, batch: Relations, pairs: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """For rows of doc_id and descriptor_ui: reason and evidence, and each text's paragraphs."""
        raise ModelError(
            "only the default kind of model keeps its evidence; leave out --explain and HTML, "
            "or train a model without --learner"
        )

    @property
    @abstractmethod
    def heading_counts(self) -> pl.DataFrame:
        """descriptor_ui, and count_documents: how many training documents carry it."""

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
