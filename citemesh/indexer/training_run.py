"""What the stages of a training share: its batches, its shelf, and running tasks on them."""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from citemesh.indexer.settings import COUNT_FOLDS, Settings
from citemesh.indexer.work_folder import Shelf
from citemesh.indexer.tasks import Batch, Tasks
from citemesh.learners.stored_matrices import (
    load_matrix,
    save_stacked,
    save_transposed,
)
from citemesh.runtime.tasks import run_tasks
from citemesh.runtime.progress import Progress
from citemesh.store import sql_files
from citemesh.store.batches import batch_slices, count_batch_threads, document_sizes
from citemesh.store.database import Database
from citemesh.store.handle import WarehouseHandle
from citemesh.store.sealed import SealedDatabase
from citemesh.store.selection import DocIds
from citemesh.store.sql_files import Definitions


class Stage(NamedTuple):
    name: str
    start: float  # The shares of the whole training that are done before and after it.
    end: float


class Workshop:
    def __init__(
        self,
        warehouse: Database,
        doc_ids: DocIds,
        shelf: Shelf,
        settings: Settings,
        definitions: Definitions,
        progress: Progress,
    ) -> None:
        self.warehouse, self.shelf, self.settings = warehouse, shelf, settings
        self.definitions, self._progress = definitions, progress
        self._handle = WarehouseHandle(warehouse)
        warehouse.select(doc_ids)
        script = sql_files.script("training/training_documents")
        shelf.put("training_documents", warehouse.arrow(script, [COUNT_FOLDS]))
        shelf.put("own_folds", shelf["training_documents"].select(["doc_id", "fold", "text_key"]))

        # The documents' order is as good as random, so any first few are a sample.
        self.doc_ids = shelf["own_folds"]["doc_id"].to_numpy()
        sizes = document_sizes(warehouse, self.doc_ids)
        self.count_counted = min(settings.statistics_documents, len(doc_ids))
        self.count_ranked = min(settings.ranker_documents, self.count_counted)
        count_first = batch_slices(sizes["count_words"].to_numpy()[: self.count_ranked])[0].stop
        self.batches = self._cut(sizes, count_first)
        self.counted = [batch for batch in self.batches if batch.is_counted]
        self.ranked = [batch for batch in self.batches if batch.is_ranked]
        self.for_first_ranker = [batch for batch in self.ranked if batch.rows[0] < count_first]

    def _cut(self, sizes: pl.DataFrame, count_first: int) -> list[Batch]:
        """Not by the cores or the memory, or the model could vary with the machine."""
        count_words, record_ids = sizes["count_words"].to_numpy(), sizes["record_id"].to_numpy()
        edges = (0, count_first, self.count_ranked, self.count_counted, len(sizes))
        batches: list[Batch] = []
        for start, end in itertools.pairwise(edges):
            # A batch of documents that are stored together reads only a part of the warehouse.
            rows = start + np.argsort(record_ids[start:end], kind="stable").astype(np.int32)
            uses = (end <= self.count_counted, end <= self.count_ranked)
            for cut in batch_slices(count_words[rows], count_threads=2):
                batches.append(Batch(len(batches), rows[cut], self.doc_ids[rows[cut]], *uses))
        return batches

    def each[Task, Outcome](
        self, stage: Stage, work: Callable[[Tasks, Task], Outcome], parts: Sequence[Task]
    ) -> list[Outcome]:
        outcomes: list[Outcome] = []
        self._progress(stage.name, stage.start)
        tasks = Tasks(self.shelf, self._handle, self.definitions, self.settings)
        with (
            contextlib.closing(tasks),
            contextlib.closing(run_tasks(partial(work, tasks), parts, count_batch_threads())) as done,
        ):
            for outcome in done:
                outcomes.append(outcome)
                share = (stage.end - stage.start) * len(outcomes) / len(parts)
                self._progress(stage.name, stage.start + share)
        return outcomes

    @contextlib.contextmanager
    def uniting(self, batches: list[Batch], *names: str) -> Iterator[SealedDatabase]:
        """A database with these relations of these batches, which trains on the counted sample."""
        with SealedDatabase(self.definitions, self.shelf) as scratch:
            scratch.set_variable("count_folds", COUNT_FOLDS)
            scratch.set_variable("max_features", self.settings.max_features)
            documents = self.shelf["training_documents"]
            scratch.store("training_documents", documents[: self.count_counted])
            for name in names:
                pieces = (self.shelf.part(batch.number)[name] for batch in batches)
                scratch.store_pieces(name, pieces)
            yield scratch

    def joined(self, batches: list[Batch], name: str) -> pl.DataFrame:
        return pl.concat(pl.DataFrame(self.shelf.part(batch.number)[name]) for batch in batches)

    def shelve(self, scratch: SealedDatabase, names: Iterable[str]) -> None:
        for name in names:
            self.shelf.put(name, scratch.table(name))

    def stack(self, name: str, batches: list[Batch], columns: str, stem: str = "") -> None:
        """Join the batches' rows into a matrix with a column for each row of a shelved table."""
        shape = (len(self.shelf["own_folds"]), len(self.shelf[columns]))
        self.stack_parts(name, (batch.number for batch in batches), shape, stem or name)

    def stack_parts(
        self, name: str, numbers: Iterable[int], shape: tuple[int, int], stem: str
    ) -> None:
        parts = [self.shelf.part(number) for number in numbers]
        readers = [partial(part.rows, name, shape[1]) for part in parts]
        save_stacked(self.shelf.folder / stem, readers, shape)
        for part in parts:
            part.remove(name)

    def transpose(self, name: str, stem: str, most: int | None = None) -> None:
        save_transposed(self.shelf.folder / stem, self.matrix(name), most)

    def matrix(self, name: str) -> sparse.csr_array:
        return load_matrix(self.shelf.folder, name)
