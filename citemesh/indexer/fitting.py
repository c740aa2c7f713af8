"""Training the default model.

Documents pass through `tasks` in batches, stage by stage. Between the stages come the statistics
and the fits that need many batches at once. All that they hand on lies on a shelf, not in memory.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import polars as pl
import pyarrow as pa
from scipy import sparse

from citemesh.features.families import Choice
from citemesh.indexer import steps
from citemesh.indexer.model import Indexer
from citemesh.indexer.settings import COUNT_FOLDS, HELD_OUT_FOLD, Settings
from citemesh.indexer.shelf import Shelf
from citemesh.indexer.tasks import Batch, Tasks
from citemesh.learners.ranker import Ranker, RankerSettings
from citemesh.learners.stored_matrices import (
    load_matrix,
    save_matrix,
    save_stacked,
    save_transposed,
)
from citemesh.learners.svm import Svms
from citemesh.learners.svm_fitting import similar_blocks
from citemesh.model.held_out import estimate_held_out
from citemesh.parallel import spread
from citemesh.progress import Progress
from citemesh.store import sql_files
from citemesh.store.batches import batch_slices, count_batch_threads, document_sizes
from citemesh.store.database import Database
from citemesh.store.handle import WarehouseHandle
from citemesh.store.scratch import Scratch, built_in_definitions
from citemesh.store.selection import DocIds
from citemesh.vectors import learn_vocabulary, numbered_families

_STATISTICS = (
    *("label_signals", "phrase_statistics", "cue_statistics", "journal_priors", "label_pairs"),
    *("phrase_stems", "label_words"),
)
_LEARNED_LATER = {"vocabulary", "label_corrections", *_STATISTICS}
_OUTPUTS = ["text_vectors", "pool", "second_signals", "familiarity", "label_terms"]
_UNFAMILIAR_QUANTILE = 0.005
_MIN_SVM_TASKS, _EXAMPLES_PER_SVM_TASK = 32, 500_000

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


class _Stage(NamedTuple):
    name: str
    start: float  # The shares of the whole training that are done before and after it.
    end: float


_FEATURES = _Stage("Computing features", 0.03, 0.12)
_WEIGHTS = _Stage("Weighting features", 0.12, 0.17)
_LABELS = _Stage("Counting headings", 0.17, 0.18)
_EXAMPLES = _Stage("Choosing examples", 0.24, 0.28)
_POOL = _Stage("Finding candidate headings", 0.28, 0.4)
_SVMS = _Stage("Training an SVM for each heading", 0.4, 0.65)
_SHORTLIST = _Stage("Shortlisting", 0.65, 0.7)
_FINALISTS = _Stage("Choosing finalists", 0.73, 0.78)
_RANKER = _Stage("Training the ranker", 0.78, 0.84)


@dataclass
class Fitting:
    warehouse: Database
    shelf: Shelf
    settings: Settings
    choice: Choice
    progress: Progress

    def fit(self, doc_ids: DocIds) -> Indexer:
        """The model's large matrices lie on the shelf, so save it before that goes."""
        self.progress("Reading the vocabulary", 0.0)
        self._handle = WarehouseHandle(self.warehouse)
        self._definitions = built_in_definitions() | self.choice.definitions
        batches = self._batches(doc_ids)
        counted = [batch for batch in batches if batch.is_counted]
        ranked = [batch for batch in batches if batch.is_ranked]
        kept, definitions = self._learn_thesaurus(doc_ids)

        self._each(_FEATURES, Tasks.compute_features, counted)
        with self._uniting(counted, "feature_values") as scratch:
            learn_vocabulary(scratch)
            self._shelve(scratch, ["vocabulary"])
        self._each(_WEIGHTS, Tasks.weigh_features, batches)
        self._stack("vectors", batches, "vocabulary")
        self._transpose("vectors", "index", self.settings.max_postings)

        # Labels come in only now that every feature has been computed.
        self._each(_LABELS, Tasks.read_labels, batches)
        self._stack("label_flags", batches, "labels")
        read = ("descriptor_matches", "document_stems", "document_cues")
        with self._uniting(counted, *read, "training_labels", "training_pairs") as scratch:
            scratch.read_from(self.warehouse, doc_ids)
            self._shelve(scratch, _STATISTICS)

        self._each(_EXAMPLES, Tasks.choose_examples, batches)
        self._each(_POOL, Tasks.find_candidates, ranked)
        svms = self._fit_svms(batches, ranked)
        first = self._fit_first_ranker(ranked)
        second, card = self._fit_second_ranker(ranked)

        tables = {name: self._as_kept(name) for name in kept}
        index, flags = self._matrix("index"), self._matrix("label_flags")
        return Indexer(card, tables, definitions, svms, index, flags, first, second)

    def _batches(self, doc_ids: DocIds) -> list[Batch]:
        """The cuts do not depend on cores or memory, or the model would vary with the machine."""
        self.warehouse.select(doc_ids)
        script = sql_files.script("training/training_documents")
        self.shelf.put("training_documents", self.warehouse.arrow(script, [COUNT_FOLDS]))
        documents = self.shelf["training_documents"]
        self.shelf.put("own_folds", documents.select(["doc_id", "fold", "text_key"]))
        doc_ids = documents["doc_id"].to_numpy()
        sizes = document_sizes(self.warehouse, doc_ids)
        count_words, record_ids = sizes["count_words"].to_numpy(), sizes["record_id"].to_numpy()

        # The documents' order is as good as random, so any first few are a sample.
        self._count_counted = min(self.settings.statistics_documents, len(doc_ids))
        self._count_ranked = min(self.settings.ranker_documents, self._count_counted)
        self._count_for_first_ranker = batch_slices(count_words[: self._count_ranked])[0].stop
        edges = (
            0,
            self._count_for_first_ranker,
            self._count_ranked,
            self._count_counted,
            len(doc_ids),
        )
        batches: list[Batch] = []
        for start, end in itertools.pairwise(edges):
            # A batch of documents that are stored together reads only a part of the warehouse.
            rows = start + np.argsort(record_ids[start:end], kind="stable").astype(np.int32)
            uses = (end <= self._count_counted, end <= self._count_ranked)
            for cut in batch_slices(count_words[rows], count_threads=2):
                batches.append(Batch(len(batches), rows[cut], doc_ids[rows[cut]], *uses))
        return batches

    def _learn_thesaurus(self, doc_ids: DocIds) -> tuple[list[str], dict[str, str]]:
        """Shelve what needs no batch. Returns the tables and the SQL that prediction reads."""
        self.shelf.put("families", numbered_families(self.settings.families))
        for name, table in self.choice.tables.items():
            self.shelf.put(name, table)
        with self._uniting([]) as scratch:
            scratch.read_from(
                self.warehouse, scratch.arrow("from training_documents")["doc_id"].to_numpy()
            )
            scratch.learn_for(self.choice.names)
            scratch.read_from(self.warehouse, doc_ids)
            wanted = [*self.choice.names, *_OUTPUTS]
            kept, definitions = scratch.needed_later(
                wanted, _LEARNED_LATER, steps.WRITTEN_BY_PYTHON
            )
            self._shelve(scratch, sorted({*kept} - _LEARNED_LATER - {*self.shelf}))
        return kept, definitions

    def _fit_svms(self, batches: list[Batch], ranked: list[Batch]) -> Svms:
        """Also shelves `svm_scores`: out of fold, for the pools of the rankers' documents."""
        self._stack("targets", batches, "labels", "targets_by_document")
        self._transpose("targets_by_document", "targets", self.settings.svm.max_examples)
        self._stack("pool_cells", ranked, "labels")
        self._transpose("pool_cells", "proposed")
        targets, proposed = self._matrix("targets"), self._matrix("proposed")
        blocks = similar_blocks(targets, self.settings.svm)
        # Blocks come in falling size, so that every n-th makes tasks of equal size.
        count = min(max(_MIN_SVM_TASKS, targets.nnz // _EXAMPLES_PER_SVM_TASK), len(blocks))
        shares = [(number, blocks[number::count]) for number in range(count)]
        del targets

        biases = np.full(proposed.shape[0], np.nan, np.float32)
        scores = np.full(proposed.nnz, np.nan, np.float32)
        for labels, their_biases, their_scores in self._each(_SVMS, Tasks.fit_svms, shares):
            biases[labels] = their_biases
            cells = [np.arange(*proposed.indptr[label : label + 2]) for label in labels]
            scores[np.concatenate(cells)] = their_scores
        by_label = sparse.csr_array((scores, proposed.indices, proposed.indptr), proposed.shape)
        save_matrix(self.shelf.folder / "svm_scores", by_label.T.tocsr())

        shape = (len(biases), len(self.shelf["vocabulary"]))
        self._stack_parts("svm_weights", range(count), shape, "weights_by_label")
        self._transpose("weights_by_label", "svm_weights")
        return Svms(self._matrix("svm_weights"), biases)

    def _fit_first_ranker(self, ranked: list[Batch]) -> Ranker:
        """Also chooses every batch's finalists."""
        first_few = [batch for batch in ranked if batch.rows[0] < self._count_for_first_ranker]
        self._each(_SHORTLIST, Tasks.shortlist, first_few)
        ranker, _ = self._fit_ranker(first_few, "first_signals", self.settings.first_ranker)
        self._each(_FINALISTS, partial(Tasks.choose_finalists, ranker=ranker), ranked)
        return ranker

    def _fit_second_ranker(self, ranked: list[Batch]) -> tuple[Ranker, dict[str, Any]]:
        """Also returns the model's card, from the documents that neither ranker learned from."""
        with self._uniting(ranked, "training_labels") as scratch:
            finalists = self._joined(ranked, "finalists")
            scratch.store("finalists", finalists.select(*steps.KEYS, "first_score"))
            self._shelve(scratch, ["label_corrections"])
        self._each(_RANKER, Tasks.compare_finalists, ranked)
        ranker, held_out = self._fit_ranker(ranked, "second_signals", self.settings.second_ranker)

        labels = pl.DataFrame(self.shelf["labels"]).select("label_id", "descriptor_ui")
        scored = held_out.select(*steps.KEYS, score=ranker.score(held_out.to_arrow()))
        documents = pl.DataFrame(self.shelf["own_folds"][: self._count_ranked])
        self.warehouse.select(documents.filter(fold=HELD_OUT_FOLD)["doc_id"].to_numpy())
        gold = self.warehouse.frame(sql_files.script("evaluation/selected_headings"))
        familiarity = self._joined(ranked, "familiarity").drop("doc_id")
        return ranker, {
            "settings": asdict(self.settings),
            **estimate_held_out(scored.join(labels, on="label_id").drop("label_id"), gold),
            "familiarity": familiarity.quantile(_UNFAMILIAR_QUANTILE, "lower").row(0, named=True),
        }

    def _fit_ranker(
        self, batches: list[Batch], name: str, settings: RankerSettings
    ) -> tuple[Ranker, pl.DataFrame]:
        """Also returns the rows of the held-out fold, which it has not seen."""
        signals = self._joined(batches, name)
        documents = pl.DataFrame(self.shelf["own_folds"][: self._count_ranked])
        assigned = self._joined(batches, "training_labels").select("row_no", "label_id", "is_major")
        rows = (
            signals.select(steps.KEYS)
            .with_row_index("place")
            .join(documents.with_columns(row_no=pl.int_range(pl.len(), dtype=pl.Int32)), "doc_id")
            .join(assigned, ["row_no", "label_id"], "left")
            .sort(steps.KEYS)
        )
        taught = rows.filter(pl.col("fold") != HELD_OUT_FOLD)
        is_right = taught["is_major"].is_not_null().to_numpy()
        ranker = Ranker.fit(
            signals.drop(*steps.KEYS, "fold"), taught["place"].to_numpy(), is_right, settings
        )
        return ranker, signals[rows.filter(fold=HELD_OUT_FOLD)["place"]]

    def _each(
        self, stage: _Stage, work: Callable[[Tasks, Task], Outcome], parts: Sequence[Task]
    ) -> list[Outcome]:
        outcomes: list[Outcome] = []
        self.progress(stage.name, stage.start)
        tasks = Tasks(self.shelf, self._handle, self._definitions, self.settings)
        with (
            contextlib.closing(tasks),
            contextlib.closing(spread(partial(work, tasks), parts, count_batch_threads())) as done,
        ):
            for outcome in done:
                outcomes.append(outcome)
                share = (stage.end - stage.start) * len(outcomes) / len(parts)
                self.progress(stage.name, stage.start + share)
        return outcomes

    @contextlib.contextmanager
    def _uniting(self, batches: list[Batch], *names: str) -> Iterator[Scratch]:
        """A database with these relations of these batches, which trains on the counted sample."""
        with Scratch(self._definitions, self.shelf) as scratch:
            scratch.set_variable("count_folds", COUNT_FOLDS)
            scratch.set_variable("max_features", self.settings.max_features)
            documents = self.shelf["training_documents"]
            scratch.store("training_documents", documents[: self._count_counted])
            for name in names:
                pieces = (self.shelf.part(batch.number)[name] for batch in batches)
                scratch.store_pieces(name, pieces)
            yield scratch

    def _joined(self, batches: list[Batch], name: str) -> pl.DataFrame:
        return pl.concat(pl.DataFrame(self.shelf.part(batch.number)[name]) for batch in batches)

    def _shelve(self, scratch: Scratch, names: Iterable[str]) -> None:
        for name in names:
            self.shelf.put(name, scratch.table(name))

    def _stack(self, name: str, batches: list[Batch], columns: str, stem: str = "") -> None:
        """Join the batches' rows into a matrix with a column for each row of a shelved table."""
        shape = (len(self.shelf["own_folds"]), len(self.shelf[columns]))
        self._stack_parts(name, (batch.number for batch in batches), shape, stem or name)

    def _stack_parts(
        self, name: str, numbers: Iterable[int], shape: tuple[int, int], stem: str
    ) -> None:
        parts = [self.shelf.part(number) for number in numbers]
        readers = [partial(part.rows, name, shape[1]) for part in parts]
        save_stacked(self.shelf.folder / stem, readers, shape)
        for part in parts:
            part.remove(name)

    def _transpose(self, name: str, stem: str, most: int | None = None) -> None:
        save_transposed(self.shelf.folder / stem, self._matrix(name), most)

    def _matrix(self, name: str) -> sparse.csr_array:
        return load_matrix(self.shelf.folder, name)

    def _as_kept(self, name: str) -> pa.Table:
        """With only the fold that new documents have, and in a fixed order."""
        if name in self.choice.tables or name not in {*self._definitions, "training_documents"}:
            return self.shelf[name]
        table = pl.DataFrame(self.shelf[name])
        if name == "training_documents":
            return table.drop("fold").to_arrow()
        if "fold" in table.columns:
            table = table.filter(fold=COUNT_FOLDS)
        return table.sort(table.columns[:3]).to_arrow()
