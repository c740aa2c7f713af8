"""The work of training that divides into batches. A task reads the shelf and adds to it.

Tasks run in threads of this process, or on a cluster's workers.
"""

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from citemesh.indexer import label_flags, steps
from citemesh.indexer.settings import Settings
from citemesh.indexer.work_folder import Shelf
from citemesh.learners.neighbours import nearest, thinned
from citemesh.learners.ranker import Ranker
from citemesh.learners.stored_matrices import load_matrix
from citemesh.learners.svm_fitting import Examples, Labels, fit_blocks
from citemesh.runtime.tasks import PerProcess
from citemesh.store.handle import WarehouseHandle
from citemesh.store.sealed import SealedDatabase
from citemesh.store.selection import DocIds
from citemesh.store.sql_files import Definitions
from citemesh.features.matrices import collect_values, row_numbers, text_vectors

_OF_THE_TEXT = ("feature_values", "document_stems", "descriptor_matches")
_FOR_THE_RANKERS = ("scored_documents", "citations", "incoming_stems")
_OF_THE_POOL = (
    *("neighbour_weights", "neighbour_labels", "neighbour_votes", "neighbourhoods", "cue_votes"),
    *("mentions", "named_labels", "familiarity"),
)


class Batch(NamedTuple):
    number: int
    rows: NDArray[np.int32]  # The `row_no` of each document.
    doc_ids: DocIds
    is_counted: bool  # Whether the statistics learn from it.
    is_ranked: bool  # Whether the rankers do.


class Tasks:
    """Made anew for each stage, so that what the stage opened is let go."""

    def __init__(
        self, shelf: Shelf, warehouse: WarehouseHandle, definitions: Definitions, settings: Settings
    ) -> None:
        self._shelf, self._warehouse, self._settings = shelf, warehouse, settings
        self._scratch = PerProcess(partial(SealedDatabase, definitions, shelf, is_for_batches=True))
        self._matrices = {
            name: PerProcess(partial(load_matrix, shelf.folder, name))
            for name in ("vectors", "index", "label_flags", "targets", "proposed", "svm_scores")
        }

    def close(self) -> None:
        if self._scratch.made:
            self._scratch.made.close()

    def compute_features(self, batch: Batch) -> None:
        with self._opened(batch, *_OF_THE_TEXT, *_FOR_THE_RANKERS * batch.is_ranked) as scratch:
            self._read_text(scratch, batch)

    def weigh_features(self, batch: Batch) -> None:
        kept = ["training_matches"]
        kept += ["document_cues"] * batch.is_counted + ["known_features"] * batch.is_ranked
        with self._opened(batch, *kept) as scratch:
            if not batch.is_counted:
                self._read_text(scratch, batch)
            self._put_rows(batch, "vectors", text_vectors(scratch, batch.doc_ids))

    def read_labels(self, batch: Batch) -> None:
        with self._opened(batch, *("training_labels", "training_pairs") * batch.is_counted) as own:
            own.store("training_headings", own.training_headings())
            pairs = steps.signals(own, "training_pairs")
            rows = row_numbers(pairs.select(doc_id="row_no"), batch.rows.astype(np.int64))
            flags = self._by_label(batch, rows, pairs["label_id"], label_flags.packed(pairs))
            self._put_rows(batch, "label_flags", flags)

    def find_candidates(self, batch: Batch) -> None:
        vectors, index, flags = map(self._matrix, ("vectors", "index", "label_flags"))
        with self._opened(batch, *_OF_THE_POOL) as scratch:
            count = self._settings.count_neighbours
            scratch.set_variable("count_neighbours", count)
            queries = thinned(vectors[batch.rows], self._settings.max_search_features)
            added = []
            if self._settings.cited_headings:
                added.append(steps.add_cited_papers(scratch, scratch.warehouse, withheld=None))
            steps.store_neighbours(scratch, batch.doc_ids, queries, index, flags, count, *added)
            pool = steps.signals(scratch, "pool")
        rows, ones = row_numbers(pool, batch.doc_ids), np.ones(len(pool), np.int8)
        self._put_rows(batch, "pool_cells", self._by_label(batch, rows, pool["label_id"], ones))

    def choose_examples(self, batch: Batch) -> None:
        """The SVMs learn from a document's labels, and from the wrong ones that it suggests."""
        own = self._matrix("label_flags")[batch.rows]
        if batch.is_ranked:
            _, pool = self._shelf.part(batch.number).rows("pool_cells", own.shape[1])
            plausible = (pool > 0) + (own > 0)
        else:
            plausible = self._rough_pool(batch) + (own > 0)
        assigned = label_flags.having(own, "is_assigned")
        self._put_rows(batch, "targets", 2 * assigned.astype(np.int8) - plausible.astype(np.int8))

    def fit_svms(self, task: tuple[int, Sequence[Labels]]) -> tuple[np.ndarray, ...]:
        """Returns the labels, their biases and their out-of-fold scores."""
        number, blocks = task
        vectors, targets, proposed = map(self._matrix, ("vectors", "targets", "proposed"))
        folds = self._shelf["own_folds"]["fold"].to_numpy()
        fitted = fit_blocks(Examples(vectors, targets, proposed, folds), self._settings.svm, blocks)
        self._shelf.part(number).put_rows("svm_weights", fitted.labels, fitted.weights)
        return fitted.labels, fitted.biases, fitted.scores

    def shortlist(self, batch: Batch) -> None:
        with self._opened(batch, "first_signals") as scratch:
            self._store_svm_scores(scratch, batch)

    def choose_finalists(self, batch: Batch, ranker: Ranker) -> None:
        with self._opened(batch, "finalists") as scratch:
            if "first_signals" not in scratch.tables:
                self._store_svm_scores(scratch, batch)
            steps.store_ranking(scratch, ranker, "first_signals", "first_scores", "first_score")

    def compare_finalists(self, batch: Batch) -> None:
        with self._opened(batch, "second_signals"):
            pass

    @contextlib.contextmanager
    def _opened(self, batch: Batch, *results: str) -> Iterator[SealedDatabase]:
        """The batch as earlier stages left it. On leaving, `results` are built and shelved."""
        own = Shelf(self._shelf.part(batch.number).folder, hidden=frozenset(results))
        with self._warehouse.opened() as warehouse, self._scratch.get().batch(own) as scratch:
            scratch.read_from(warehouse, batch.doc_ids)
            yield scratch
            for name in results:
                own.put(name, scratch.table(name))

    def _read_text(self, scratch: SealedDatabase, batch: Batch) -> None:
        scratch.build("documents", "tokens", "citations")
        steps.store_incoming_stems(scratch, scratch.warehouse if batch.is_ranked else None)
        scratch.run("model/hiding/hidden_evidence")
        collect_values(scratch)

    def _rough_pool(self, batch: Batch) -> sparse.csr_array:
        """The labels of a few neighbours, found by the weighty features alone."""
        vectors = self._matrix("vectors")[batch.rows]
        vectors.data[abs(vectors.data) < self._settings.example_weight_floor] = 0
        vectors.eliminate_zeros()
        near = nearest(vectors, self._matrix("index"), self._settings.example_neighbours + 1)
        found, places = np.unique(near.col, return_inverse=True)
        links = sparse.csr_array((near.data > 0, (near.row, places)), (near.shape[0], len(found)))
        return links @ label_flags.having(self._matrix("label_flags")[found], "is_assigned")

    def _store_svm_scores(self, scratch: SealedDatabase, batch: Batch) -> None:
        cells = self._matrix("svm_scores")[batch.rows].tocoo()
        pairs = pl.DataFrame({"doc_id": batch.doc_ids[cells.row], "label_id": cells.col})
        steps.store_svm_scores(scratch, pairs, cells.data)

    def _by_label(
        self, batch: Batch, rows: np.ndarray, labels: pl.Series, values: np.ndarray
    ) -> sparse.csr_array:
        shape = (len(batch.rows), len(self._shelf["labels"]))
        return sparse.csr_array((values, (rows, labels.to_numpy())), shape)

    def _put_rows(self, batch: Batch, name: str, rows: sparse.csr_array) -> None:
        self._shelf.part(batch.number).put_rows(name, batch.rows, rows)

    def _matrix(self, name: str) -> sparse.csr_array:
        return self._matrices[name].get()
