"""Teaching a trained model a few more documents, at a cost that goes by their number.

They join the neighbours, and the statistics of labels are counted again. SVMs are fitted further
from where they stood. All else stays, such as the rankers and their cut-offs.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from scipy import sparse

from citemesh.features.sealing import in_batches
from citemesh.indexer import label_flags
from citemesh.indexer.details import fitting as details
from citemesh.indexer.details.steps import PREFIXES
from citemesh.indexer.fitting import example_targets, neighbours_labels
from citemesh.indexer.growth import Growth
from citemesh.indexer.settings import COUNT_FOLDS, Settings
from citemesh.learners.neighbours import nearest, thinned
from citemesh.learners.svm import SvmSettings
from citemesh.learners.svm_fitting import Examples, Start, fit_blocks, similar_blocks
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.graph import Graph
from citemesh.store.sealed import SealedDatabase

_LEAST_GROWTH = 0.01  # Of a label's examples, for its SVM to be fitted further.
# For each added document, so many earlier ones keep the SVMs from forgetting.
_NEAR_REPLAYED, _RANDOM_REPLAYED = 5, 2
_RECOUNTED = (
    *("fold_sizes", "label_signals", "label_pairs", "journal_priors"),
    *("qualifier_counts", "qualifiable_counts"),
)


class Update:
    def __init__(
        self,
        warehouse: Database,
        graph: Graph,
        earlier: Mapping[str, Any],
        growth: Growth,
        settings: Settings,
    ) -> None:
        self._warehouse, self._graph = warehouse, {**graph, **sql_files.model("updating")}
        self._earlier, self._growth, self._settings = earlier, growth, settings
        self._added = np.arange(len(earlier["training_documents"]), len(growth.documents))
        self._parts: dict[str, Any] = {"training_documents": growth.documents}

    def changed_parts(self) -> dict[str, Any]:
        features, pairs = self._of(self._added, "feature_values", "training_pairs")
        flags = label_flags.matrix(pl.DataFrame(pairs), self._added, len(self._earlier["labels"]))
        self._parts["label_flags"] = sparse.vstack([self._earlier["label_flags"], flags], "csr")
        with self._counting(features) as counts:
            self._parts["vocabulary"] = counts.get("extended_vocabulary")
            self._parts |= {name: counts.get(name) for name in _RECOUNTED if name in self._earlier}
            kinds = [kind for kind in PREFIXES if f"{PREFIXES[kind]}_biases" in self._earlier]
            classes = {kind: counts.frame("training_classes").filter(kind=kind) for kind in kinds}

        (vectors,) = self._of(self._added, "vector_matrix")
        index = _lengthened(self._earlier["neighbour_index"], vectors.shape[1])
        rows = self._replayed(vectors, index)
        index = sparse.hstack([index, vectors.T.tocsr()], "csr")
        self._parts["neighbour_index"] = thinned(index, self._settings.max_postings)

        vectors = sparse.vstack([*self._of(rows, "vector_matrix"), vectors], "csr")
        rows = np.append(rows, self._added)
        self._fit_headings(vectors, rows)
        for kind in kinds:
            self._fit_details(kind, classes[kind], vectors, rows)
        return self._parts

    def _counting(self, added_features: pa.Table) -> SealedDatabase:
        """Counts only the fold of new documents, as no ranker learns here."""
        counted = self._growth.counted
        rows = counted["row_no"].to_numpy()
        pairs = label_flags.unpacked(self._parts["label_flags"], rows, label_flags.ALL)
        given = {name: part for name, part in self._earlier.items() if name not in _RECOUNTED}
        given |= {
            "earlier_vocabulary": given.pop("vocabulary"),
            "feature_values": added_features,
            "training_documents": counted,
            "training_details": self._growth.details,
            "training_pairs": pairs,
            "training_labels": pl.DataFrame(pairs).filter("is_assigned").with_columns(fold=0),
            "visible_folds": pl.DataFrame({"fold": COUNT_FOLDS, "seen_fold": 0}).cast(pl.Int8),
        }
        return SealedDatabase(self._graph, given)

    def _replayed(self, vectors: sparse.csr_array, index: sparse.csr_array) -> np.ndarray:
        """Rows of earlier documents, with all the examples of labels that get their first SVM."""
        queries = thinned(vectors, self._settings.max_search_features)
        is_first = self._is_grown & np.isnan(self._earlier["svm_biases"])
        assigned = label_flags.having(self._earlier["label_flags"], "is_assigned")
        rows = [
            nearest(queries, index, _NEAR_REPLAYED).col,
            assigned[:, is_first].tocoo().row,
            np.arange(_RANDOM_REPLAYED * len(self._added)),  # Their order is as good as random.
        ]
        return np.unique(np.concatenate(rows))

    @cached_property
    def _is_grown(self) -> np.ndarray:
        """For each label."""
        assigned = label_flags.having(self._parts["label_flags"], "is_assigned")
        counts, added = assigned.sum(axis=0), assigned[self._added].sum(axis=0)
        return (added >= _LEAST_GROWTH * counts) & (counts >= self._settings.svm.min_examples)

    def _fit_headings(self, vectors: sparse.csr_array, rows: np.ndarray) -> None:
        settings, flags = self._settings, self._parts["label_flags"]
        index = self._parts["neighbour_index"]
        queries = thinned(vectors, settings.max_search_features)
        suggested = neighbours_labels(queries, index, flags, settings.count_neighbours)
        targets = example_targets(flags[rows], suggested).multiply(self._is_grown)
        self._fit("svm", vectors, targets.T.tocsr(), settings.svm)

    def _fit_details(
        self, kind: str, classes: pl.DataFrame, vectors: sparse.csr_array, rows: np.ndarray
    ) -> None:
        prefix, documents = PREFIXES[kind], pl.DataFrame(self._growth.documents)
        flags = details.class_flags(classes, *self._parts["label_flags"].shape)
        self._parts[f"{prefix}_flags"] = flags
        gold = pl.DataFrame(self._growth.details).filter(kind=kind)
        count = len(self._earlier[f"{prefix}_biases"])
        signs = details.class_signs(classes, gold, documents.select("doc_id", "row_no"), count)
        settings = details.svm_settings(self._settings)
        self._fit(prefix, vectors, sparse.csr_array(signs[:, rows]), settings)

    def _fit(
        self,
        prefix: str,
        vectors: sparse.csr_array,
        targets: sparse.csr_array,
        settings: SvmSettings,
    ) -> None:
        """The SVMs that have a positive example among the `targets`."""
        weights = _lengthened(self._earlier[f"{prefix}_weights"], vectors.shape[1])
        biases = self._earlier[f"{prefix}_biases"].copy()
        if len(labels := np.flatnonzero((targets > 0).sum(axis=1))):
            targets, settings = targets[labels], replace(settings, min_examples=1)
            targets.eliminate_zeros()
            folds = (np.arange(vectors.shape[0]) % COUNT_FOLDS).astype(np.int8)
            examples = Examples(vectors, targets, sparse.csr_array(targets.shape), folds)
            start = Start(weights[:, labels].T.tocsr(), biases[labels])
            fitted = fit_blocks(examples, settings, similar_blocks(targets, settings), start)
            labels = labels[fitted.labels]
            change = (fitted.weights - start.weights[fitted.labels]).tocoo()
            places = (change.col, labels.astype(np.int32)[change.row])
            weights = weights + sparse.csr_array((change.data, places), weights.shape)
            biases[labels] = fitted.biases
        self._parts |= {f"{prefix}_weights": weights, f"{prefix}_biases": biases}

    def _of(self, rows: np.ndarray, *names: str) -> list[Any]:
        """These tables or matrices of some training documents."""
        doc_ids = self._growth.documents["doc_id"].to_numpy()[rows]
        parts = {**self._earlier, **self._parts}
        batches = in_batches(
            self._warehouse, doc_ids, self._graph, parts, lambda batch: [*map(batch.get, names)]
        )
        return [*map(_stacked, zip(*batches, strict=True))]


def _stacked(pieces: tuple[Any, ...]) -> Any:
    is_table = isinstance(pieces[0], pa.Table)
    return pa.concat_tables(pieces) if is_table else sparse.vstack(pieces, "csr")


def _lengthened(matrix: sparse.csr_array, count_rows: int) -> sparse.csr_array:
    starts = np.pad(matrix.indptr, (0, count_rows - matrix.shape[0]), "edge")
    return sparse.csr_array((matrix.data, matrix.indices, starts), (count_rows, matrix.shape[1]))
