"""Learning all that a graph needs, in rounds, without holding the documents in memory.

In each round, the batches compute every relation that can be made of what is learned so far, and
keep on disk those that a later round will read. Then whatever has its inputs is learned.
"""

import contextlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import polars as pl
import pyarrow as pa

from citemesh.features.inputs import LABELS, in_warehouse
from citemesh.indexer.batches import Batch, Sample, cut_into_batches
from citemesh.indexer.settings import Settings
from citemesh.learners.stored import StoredValues
from citemesh.model.lookups import Lookups
from citemesh.runtime.progress import Progress
from citemesh.runtime.tasks import PerProcess, run_tasks
from citemesh.store.batches import count_batch_threads
from citemesh.store.database import Database
from citemesh.store.graph import Computed, Graph, Step, needed, reads
from citemesh.store.handle import WarehouseHandle
from citemesh.store.sealed import SealedDatabase

# Inputs that are the same for every document. What reads any other is made batch by batch.
_CORPUS_INPUTS = {"words", "current_citation_settings"}


@dataclass(frozen=True)
class Learner(Computed):
    """`fit` stores its results in the run's `values`. A statistic is learned by SQL instead."""

    sample: Sample
    fit: Callable[[TrainingRun], None]
    step: str  # What the user is told meanwhile.
    until: float  # The share of the whole training that is done after it.


class TrainingRun:
    def __init__(
        self,
        warehouse: Database,
        values: StoredValues,
        graph: Graph,
        learned: Collection[str],
        settings: Settings,
        progress: Progress,
    ) -> None:
        """`values` holds all that is given, such as `training_documents`, and gains the rest."""
        self.values, self.settings = values, settings
        self.card: dict[str, Any] = {}
        self._warehouse, self._handle = warehouse, WarehouseHandle(warehouse)
        self._graph, self._progress = graph, progress
        self._learned, self._done = {*learned, *values}, {*values}
        self._doc_ids = values["training_documents"]["doc_id"].to_numpy()
        self._batches = cut_into_batches(warehouse, self._doc_ids, settings)
        self._kept: dict[Sample, set[str]] = {sample: set() for sample in Sample}
        self._pending: list[str] = []
        self._share_done = 0.0

    def learn(self, outputs: Collection[str]) -> None:
        """Fit every learner, and all that it takes to build the `outputs` for new documents."""
        learners = [name for name, node in self._graph.items() if isinstance(node, Learner)]
        wanted = needed(self._graph, [*learners, *outputs], self._done)
        self._pending = [name for name in wanted if name in self._learned - self._done]
        while self._pending:
            ready = [name for name in self._pending if self._is_ready(name)]
            # What needs no documents goes first, so that fewer rounds read them.
            ready = [name for name in ready if not self._needs_batches(name)] or ready
            self._advance(max(self._sample(name) for name in ready), ready)
            for sample in (Sample.COUNTED, Sample.RANKED):
                self._count(sample, [n for n in ready if self._is_statistic(n, sample)])
            for learner in dict.fromkeys(map(self._graph.get, ready)):
                if isinstance(learner, Learner):
                    self._progress(learner.step, self._share_done)
                    learner.fit(self)
                    self._share_done = learner.until
            self._done.update(ready)
            self._pending = [name for name in self._pending if name not in self._done]

    def batches(self, sample: Sample) -> list[Batch]:
        return [batch for batch in self._batches if batch.sample <= sample]

    def joined(self, name: str, sample: Sample) -> pl.DataFrame:
        return pl.concat(map(pl.DataFrame, self._pieces(name, sample)))

    @contextlib.contextmanager
    def united(self, sample: Sample, names: Collection[str]) -> Iterator[SealedDatabase]:
        """A database with these relations of a sample's batches, and all that is learned so far."""
        pieces = {name: Step((), partial(self._pieces, name, sample)) for name in names}
        count = sum(len(batch.rows) for batch in self.batches(Sample.COUNTED))
        with SealedDatabase({**self._graph, **pieces}, self.values) as sealed:
            sealed.give(
                training_documents=self.values["training_documents"][:count],
                **in_warehouse(self._warehouse, self._doc_ids).values,
            )
            yield sealed

    def each[Task, Result](
        self, work: Callable[[Task], Result], tasks: Sequence[Task]
    ) -> list[Result]:
        """Run tasks side by side, here or on a cluster."""
        nodes = map(self._graph.get, self._pending)
        learner = next(node for node in nodes if isinstance(node, Learner))
        start, results = self._share_done, []
        with contextlib.closing(run_tasks(work, tasks, count_batch_threads())) as done:
            for result in done:
                results.append(result)
                self._share_done += (learner.until - start) / 2 / len(tasks)
                self._progress(learner.step, self._share_done)
        return results

    def _advance(self, largest: Sample, ready: list[str]) -> None:
        """Let the batches of a sample compute all that they can, if the `ready` lack any of it."""
        tasks, kept = [], {}
        for sample in list(Sample)[: largest + 1]:
            kept[sample] = self._worth_keeping(sample)
            if new := kept[sample] - self._kept[sample]:
                # Labels come in only once every feature has been computed.
                names = sorted(new, key=lambda name: (LABELS in self._sources(name), name))
                task = (frozenset(self._kept[sample]), names)
                tasks += [(batch, *task) for batch in self._batches if batch.sample == sample]
        if not any(map(self._needs_batches, ready)):
            return
        sealed = PerProcess(partial(_sealed, self._graph, self.values))
        try:
            self.each(partial(_build, sealed, self.values, self._handle, self.settings), tasks)
        finally:
            if sealed.made:
                sealed.made.close()
        for batch in self.batches(largest):
            for name in self._kept[batch.sample] - kept[batch.sample]:
                of_batch(self.values, batch.number).remove(name)
        self._kept |= kept

    def _worth_keeping(self, sample: Sample) -> set[str]:
        """The relations that can be made now, and are read by something that cannot."""
        goals = [
            read
            for name in self._pending
            if self._sample(name) >= sample
            for read in self._batch_reads(name)
        ]
        makeable = {*filter(self._can_make, needed(self._graph, goals, self._learned))}
        read_later = needed(self._graph, goals, self._learned | makeable)
        return {*filter(self._is_per_batch, makeable.intersection(read_later))}

    def _count(self, sample: Sample, names: list[str]) -> None:
        if not names:
            return
        batch_reads = [read for name in names for read in self._batch_reads(name)]
        with self.united(sample, batch_reads) as sealed:
            tables = [name for name in names if not name.endswith("_learning")]
            sealed.build(*(name for name in tables if isinstance(self._graph[name], str)))
            for name, table in {name: sealed.get(name) for name in tables}.items():
                self.values.hand_on(name, table)

    def _pieces(self, name: str, sample: Sample) -> Iterator[pa.Table]:
        return (of_batch(self.values, batch.number)[name] for batch in self.batches(sample))

    def _sources(self, name: str) -> list[str]:
        return needed(self._graph, [name], self._learned)

    def _is_per_batch(self, name: str) -> bool:
        if name in self._learned or name not in self._graph:
            return False
        return "doc_ids" in needed(self._graph, [name], self._learned | _CORPUS_INPUTS)

    def _batch_reads(self, name: str) -> list[str]:
        return [*filter(self._is_per_batch, reads(self._graph, name))]

    def _needs_batches(self, name: str) -> bool:
        return any(
            self._batch_reads(other)
            for other in needed(self._graph, [name], self._done)
            if other in self._pending
        )

    def _can_make(self, name: str) -> bool:
        return self._done >= self._learned.intersection(self._sources(name))

    def _is_ready(self, name: str) -> bool:
        """A statistic need not wait a round for another, as they share a database."""
        return all(
            self._can_make(read)
            or (self._is_statistic(name) and self._is_statistic(read) and self._is_ready(read))
            for read in reads(self._graph, name)
        )

    def _is_statistic(self, name: str, sample: Sample | None = None) -> bool:
        is_counted = name in self._learned and not isinstance(self._graph.get(name), Learner)
        return is_counted and sample in (None, self._sample(name))

    def _sample(self, name: str) -> Sample:
        """A statistic of what a learner scored has only the rankers' documents to count."""
        if isinstance(node := self._graph.get(name), Learner):
            return node.sample
        nodes = map(self._graph.get, needed(self._graph, [name]))
        return Sample.RANKED if any(isinstance(node, Learner) for node in nodes) else Sample.COUNTED


def of_batch(values: StoredValues, number: int) -> StoredValues:
    (values.folder / str(number)).mkdir(exist_ok=True)
    return StoredValues(values.folder / str(number))


def _sealed(graph: Graph, values: StoredValues) -> SealedDatabase:
    return SealedDatabase(graph, values, is_for_batches=True)


def _build(
    sealed: PerProcess[SealedDatabase],
    values: StoredValues,
    handle: WarehouseHandle,
    settings: Settings,
    task: tuple[Batch, frozenset[str], list[str]],
) -> None:
    batch, kept, names = task
    stored = of_batch(values, batch.number)
    lookups = Lookups(handle, handle if settings.cited_headings else None, withheld=None)
    with handle.opened() as warehouse:
        given = in_warehouse(warehouse, batch.doc_ids).values
        given |= {"batch_rows": batch.rows, "batch_lookups": lookups}
        with sealed.get().batch(given | {name: stored[name] for name in kept}) as relations:
            for name in names:
                stored.hand_on(name, relations.get(name))
