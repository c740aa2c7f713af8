"""Training the default model.

Documents pass through SQL in batches, stage by stage, and between the stages come the statistics
and the fits that need them all. Each stage names what later ones read; the rest is dropped.
"""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
import polars as pl
from scipy import sparse

from citemesh.annotators import ANNOTATORS
from citemesh.features.families import Choice
from citemesh.indexer import steps
from citemesh.indexer.model import Indexer
from citemesh.indexer.settings import COUNT_FOLDS, HELD_OUT_FOLD, Settings
from citemesh.learners.neighbours import build_index
from citemesh.learners.ranker import Ranker, RankerSettings
from citemesh.learners.svm import Svms, fit_svms
from citemesh.model.held_out import estimate_held_out
from citemesh.parallel import stream_in_threads
from citemesh.progress import Progress
from citemesh.store import sql_files
from citemesh.store.batches import Batch, batch_slices, count_batch_threads, united
from citemesh.store.database import Database
from citemesh.store.scratch import Scratch
from citemesh.store.selection import DocIds
from citemesh.vectors import (
    collect_values,
    learn_vocabulary,
    row_numbers,
    store_families,
    text_vectors,
)

_OF_THE_TEXT = (
    *("scored_documents", "document_stems", "descriptor_matches", "citations", "incoming_stems"),
)
_OF_THE_VECTOR = ("document_cues", "known_features")
_FOR_THE_FIRST_RANKER = (
    *("neighbour_weights", "neighbour_votes", "label_matches", "loose_matches", "cue_votes"),
    *("cited_votes", "body_matches", "named_labels"),
)
_FOR_THE_SECOND_RANKER = ("scored_documents", "document_stems", "incoming_stems", "familiarity")
_STATISTICS = (
    *("label_statistics", "phrase_statistics", "cue_statistics", "journal_priors", "label_pairs"),
    *("phrase_stems", "label_words"),
)

# What the model keeps of the scratch database, beside what sql/learning defines.
_ALSO_KEPT = {"families", "vocabulary"}
_WRITTEN_BY_PYTHON = {
    *("feature_values", "incoming_stems", "own_folds", "similar_documents", "svm_scores"),
    "first_scores",
}
_OUTPUTS = ["text_vectors", "pool", "second_signals", "familiarity", "label_terms"]
_UNFAMILIAR_QUANTILE = 0.005

Outcome = TypeVar("Outcome")


class _Stage(NamedTuple):
    name: str
    start: float  # The shares of the whole training that are done before and after it.
    end: float


_FEATURES = _Stage("Computing features", 0.03, 0.12)
_WEIGHTS = _Stage("Weighting features", 0.12, 0.16)
_POOL = _Stage("Finding candidate headings", 0.2, 0.4)
_SHORTLIST = _Stage("Shortlisting", 0.6, 0.72)
_RANKER = _Stage("Training the ranker", 0.72, 0.8)


def fit_indexer(
    warehouse: Database, doc_ids: DocIds, settings: Settings, progress: Progress, choice: Choice
) -> Indexer:
    with choice.scratch() as scratch:
        return _Fitting(warehouse, scratch, settings, choice, progress).fit(doc_ids)


@dataclass
class _Fitting:
    warehouse: Database
    scratch: Scratch
    settings: Settings
    choice: Choice
    progress: Progress

    def fit(self, doc_ids: DocIds) -> Indexer:
        batches = self._begin(doc_ids)
        vectors = self._vectors(batches)

        # Labels come in only now that every feature has been computed.
        gold = self.scratch.training_headings()
        self.scratch.store("training_headings", gold)
        with united(batches, "descriptor_matches", "document_stems", "document_cues"):
            self.scratch.build(*_STATISTICS)

        # Batches are random samples. The rankers need only so many, however many the SVMs get.
        ranked = [batch for batch in batches if batch.rows.start < self.settings.ranker_documents]
        index = build_index(vectors)
        proposed = self._proposals(batches, ranked, vectors, index)
        svms, svm_scores = self._svms(vectors, proposed)
        del vectors, proposed
        first = self._first_ranker(ranked, svm_scores)
        del svm_scores
        second, scored, familiarity = self._second_ranker(ranked)

        held_out = self.scratch.frame(
            "select doc_id from training_documents where fold = ? and row_no < ?",
            [HELD_OUT_FOLD, ranked[-1].rows.stop],
        )
        card: dict[str, Any] = {
            "settings": asdict(self.settings),
            **estimate_held_out(scored, gold.join(held_out, on="doc_id", how="semi")),
            "familiarity": familiarity.quantile(_UNFAMILIAR_QUANTILE, "lower").row(0, named=True),
        }
        return Indexer(card, *self._kept(), svms, index, first, second)

    def _each(
        self,
        stage: _Stage,
        batches: list[Batch],
        work: Callable[[Scratch, Batch], Outcome],
        keep: Iterable[str],
    ) -> list[Outcome]:
        def run(batch: Batch) -> Outcome:
            with batch.opened(keep) as scratch:
                return work(scratch, batch)

        outcomes: list[Outcome] = []
        self.progress(stage.name, stage.start)
        with closing(stream_in_threads(run, batches, count_batch_threads(), finish=True)) as done:
            for outcome in done:
                outcomes.append(outcome)
                share = (stage.end - stage.start) * len(outcomes) / len(batches)
                self.progress(stage.name, stage.start + share)
        return outcomes

    def _begin(self, doc_ids: DocIds) -> list[Batch]:
        """Build what is the same for every batch, and cut the documents into batches."""
        scratch = self.scratch
        self.progress("Reading the vocabulary", 0.0)
        scratch.read_from(self.warehouse, doc_ids)
        scratch.set_variable("count_folds", COUNT_FOLDS)
        scratch.build("fold_sizes", "descriptor_phrases", "label_relatives", "label_terms")
        scratch.run("training/begin_batches")
        store_families(scratch, self.settings.families)
        ordered = scratch.frame("select doc_id from training_documents order by row_no")
        doc_ids = ordered["doc_id"].to_numpy()
        needed = scratch.plan(self.choice.names, given=())
        if any(ANNOTATORS[name].learns for name in needed if name in ANNOTATORS):
            slices = [slice(0, len(doc_ids))]  # Such an annotator must see every document.
        else:
            # Not by the number of cores, or the model would vary with the machine.
            slices = batch_slices(self.warehouse, doc_ids)
        return [Batch(scratch, rows, doc_ids[rows]) for rows in slices]

    def _vectors(self, batches: list[Batch]) -> sparse.csr_array:
        def compute(scratch: Scratch, batch: Batch) -> None:
            scratch.read_from(self.warehouse, batch.doc_ids)
            scratch.build("documents", "tokens", "citations")
            steps.store_incoming_stems(scratch, self.warehouse)
            scratch.run("training/hide_evidence")
            collect_values(scratch)
            scratch.build(*_OF_THE_TEXT)

        def weigh(scratch: Scratch, batch: Batch) -> sparse.csr_array:
            scratch.build(*_OF_THE_VECTOR)
            return text_vectors(scratch, batch.doc_ids)

        self._each(_FEATURES, batches, compute, [*_OF_THE_TEXT, "feature_values"])
        with united(batches, "feature_values"):
            learn_vocabulary(self.scratch)
        blocks = self._each(_WEIGHTS, batches, weigh, [*_OF_THE_TEXT, *_OF_THE_VECTOR])
        return sparse.vstack(blocks, format="csr")

    def _proposals(
        self,
        batches: list[Batch],
        ranked: list[Batch],
        vectors: sparse.csr_array,
        index: sparse.csr_array,
    ) -> sparse.csc_array:
        """Documents by labels: the pool of each."""

        def propose(scratch: Scratch, batch: Batch) -> sparse.csr_array:
            count = self.settings.count_neighbours
            steps.store_neighbours(scratch, batch.doc_ids, vectors[batch.rows], index, count)
            pool = steps.signals(scratch, "pool")
            rows = row_numbers(pool, batch.doc_ids)
            return _by_label(scratch, rows, pool["label_id"], len(batch.doc_ids))

        middle = _POOL.start + (_POOL.end - _POOL.start) * len(ranked) / len(batches)
        later = [*_FOR_THE_FIRST_RANKER, *_FOR_THE_SECOND_RANKER, "known_features"]
        blocks = self._each(_POOL._replace(end=middle), ranked, propose, later)
        blocks += self._each(_POOL._replace(start=middle), batches[len(ranked) :], propose, ())
        return sparse.vstack(blocks, format="csr").tocsc()

    def _svms(
        self, vectors: sparse.csr_array, proposed: sparse.csc_array
    ) -> tuple[Svms, sparse.csr_array]:
        """Also returns the pool's out-of-fold scores."""
        self.progress("Training an SVM for each heading", 0.4)
        pairs = self.scratch.frame("select row_no, label_id from training_labels")
        assigned = _by_label(
            self.scratch, pairs["row_no"].to_numpy(), pairs["label_id"], vectors.shape[0]
        )
        folds = self.scratch.frame("select fold from training_documents order by row_no")["fold"]
        svms, scores = fit_svms(
            vectors, assigned.tocsc(), proposed, folds.to_numpy(), self.settings.svm
        )
        cells = (scores, proposed.indices, proposed.indptr)
        return svms, sparse.csc_array(cells, proposed.shape).tocsr()

    def _first_ranker(self, ranked: list[Batch], svm_scores: sparse.csr_array) -> Ranker:
        """Fit it to the first batch, and choose every batch's finalists."""

        def store_svm_scores(scratch: Scratch, batch: Batch) -> None:
            cells = svm_scores[batch.rows].tocoo()
            pairs = pl.DataFrame({"doc_id": batch.doc_ids[cells.row], "label_id": cells.col})
            steps.store_scores(scratch, "svm_scores", pairs, svm_score=cells.data)

        def choose(scratch: Scratch, batch: Batch) -> None:
            if batch is not ranked[0]:
                store_svm_scores(scratch, batch)
            steps.store_ranking(scratch, ranker, "first_signals", "first_scores", "first_score")
            scratch.build("finalists", "familiarity")

        self.progress(_SHORTLIST.name, _SHORTLIST.start)
        with ranked[0].opened([*_FOR_THE_SECOND_RANKER, "first_signals"]) as scratch:
            store_svm_scores(scratch, ranked[0])
            scratch.build("first_signals", "familiarity")
            ranker = _fit_ranker(scratch, "first_signals", self.settings.first_ranker)
        self._each(_SHORTLIST, ranked, choose, [*_FOR_THE_SECOND_RANKER, "finalists"])
        return ranker

    def _second_ranker(self, ranked: list[Batch]) -> tuple[Ranker, pl.DataFrame, pl.DataFrame]:
        """Also returns the held-out documents' scores, and every document's familiarity."""
        scratch = self.scratch
        with united(ranked, "finalists"):
            scratch.build("label_corrections")
        kept = ["second_signals", "familiarity"]
        self._each(_RANKER, ranked, lambda own, _: own.build("second_signals"), kept)
        with united(ranked, *kept):
            ranker = _fit_ranker(scratch, "second_signals", self.settings.second_ranker)
            held_out = scratch.frame(sql_files.script("training/held_out_signals"), [HELD_OUT_FOLD])
            familiarity = scratch.frame("select * exclude (doc_id) from familiarity")
        scored = held_out.select("doc_id", "descriptor_ui", score=ranker.score(held_out))
        return ranker, scored, familiarity

    def _kept(self) -> tuple[dict[str, Any], dict[str, str]]:
        """The learned tables and the SQL that prediction reads."""
        scratch = self.scratch
        wanted = [*self.choice.names, *_OUTPUTS, *_ALSO_KEPT]
        kept, definitions = scratch.needed_later(wanted, _ALSO_KEPT, _WRITTEN_BY_PYTHON)
        tables = {name: scratch.tables[name] for name in kept if name in scratch.tables}
        for name in sorted({*kept} - tables.keys()):
            table = steps.signals(scratch, name)
            if name in ("training_documents", "training_labels"):
                table = table.drop("fold")
            elif "fold" in table.columns:
                table = table.filter(fold=COUNT_FOLDS)
            tables[name] = table.sort(table.columns[:3]).to_arrow()
        return tables, definitions


def _by_label(
    scratch: Scratch, rows: np.ndarray, labels: pl.Series, count_rows: int
) -> sparse.csr_array:
    shape = (count_rows, scratch.value("select count(*) from labels"))
    return sparse.csr_array((np.ones(len(rows), np.int8), (rows, labels.to_numpy())), shape)


def _fit_ranker(scratch: Scratch, signals: str, settings: RankerSettings) -> Ranker:
    examples = scratch.frame(sql_files.script("training/ranker_examples"), [signals, HELD_OUT_FOLD])
    is_right = examples["is_right"].to_numpy()
    return Ranker.fit(examples.drop("is_right", *steps.KEYS), is_right, settings)
