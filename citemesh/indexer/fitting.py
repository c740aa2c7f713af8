"""Training the default model."""

from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from citemesh.features.families import Choice
from citemesh.indexer import steps
from citemesh.indexer.model import Indexer
from citemesh.indexer.settings import COUNT_FOLDS, HELD_OUT_FOLD, Settings
from citemesh.learners.neighbours import build_index
from citemesh.learners.ranker import Ranker, RankerSettings
from citemesh.learners.svm import Svms, SvmSettings, fit_svms
from citemesh.model.held_out import estimate_held_out
from citemesh.progress import Progress
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.scratch import Scratch
from citemesh.store.selection import DocIds
from citemesh.vectors import row_numbers, store_families, text_vectors

# What the model keeps of the scratch database, beside what sql/learning defines.
_ALSO_KEPT = {"descriptor_phrases", "families", "vocabulary"}
_WRITTEN_BY_PYTHON = {
    "feature_values",
    "first_scores",
    "own_folds",
    "similar_documents",
    "svm_scores",
}
_OUTPUTS = ["text_vectors", "pool", "second_signals", "familiarity"]
_FIRST_RANKER_DOCUMENTS = 4000
_SECOND_RANKER_DOCUMENTS = 50_000
_UNFAMILIAR_QUANTILE = 0.005


def fit_indexer(
    warehouse: Database,
    doc_ids: DocIds,
    settings: Settings,
    progress: Progress,
    choice: Choice | None = None,
) -> Indexer:
    choice = choice or Choice(dict(settings.families))
    with choice.scratch() as scratch:
        progress("Computing features", 0.0)
        scratch.read_from(warehouse, doc_ids)
        scratch.set_variable("count_folds", COUNT_FOLDS)
        scratch.build("training_documents", "tokens", "citations")
        scratch.run("training/hide_evidence")
        store_families(scratch, settings.families)
        vectors = text_vectors(scratch, doc_ids)

        # Labels come in only now that every feature has been computed.
        progress("Finding similar documents", 0.15)
        gold = warehouse.frame(sql_files.script("evaluation/selected_headings"))
        scratch.store("training_headings", gold)
        scratch.execute(
            "create table own_folds as select doc_id, fold, text_key from training_documents"
        )
        index = build_index(vectors)
        steps.store_neighbours(scratch, doc_ids, vectors, index, settings.count_neighbours)
        scratch.build("pool")

        progress("Training an SVM for each heading", 0.3)
        svms = _fit_svms(scratch, doc_ids, vectors, settings.svm)
        del vectors

        progress("Training the ranker", 0.6)
        first = _fit_ranker(
            scratch, "first_signals", _FIRST_RANKER_DOCUMENTS, settings.first_ranker
        )
        finalists = steps.finalist_signals(scratch, first)
        second = _fit_ranker(
            scratch, "second_signals", _SECOND_RANKER_DOCUMENTS, settings.second_ranker
        )

        progress("Scoring held-out documents", 0.95)
        held_out = scratch.frame("select doc_id from own_folds where fold = ?", [HELD_OUT_FOLD])
        finalists = finalists.join(held_out, on="doc_id", how="semi")
        scored = finalists.select(steps.KEYS).with_columns(score=second.score(finalists))
        scored = scored.join(
            scratch.frame("select label_id, descriptor_ui from labels"), on="label_id"
        )
        card: dict[str, Any] = {
            "settings": asdict(settings),
            **estimate_held_out(scored, gold.join(held_out, on="doc_id", how="semi")),
            "familiarity": _familiarity_floors(scratch),
        }
        tables, definitions = _kept(scratch, choice)
    return Indexer(card, tables, definitions, svms, index, first, second)


def _fit_svms(
    scratch: Scratch, doc_ids: DocIds, vectors: sparse.csr_array, settings: SvmSettings
) -> Svms:
    shape = (len(doc_ids), scratch.value("select count(*) from labels"))

    def by_label(rows: np.ndarray, pairs: pl.DataFrame) -> sparse.csc_array:
        cells = (np.ones(len(pairs), np.int8), (rows, pairs["label_id"].to_numpy()))
        return sparse.csc_array(cells, shape=shape)

    assigned, pool = scratch.frame("from training_labels"), scratch.frame("from pool")
    proposed = by_label(row_numbers(pool, doc_ids), pool)
    folds = scratch.frame("select fold from training_documents order by row_no")["fold"].to_numpy()
    svms, scores = fit_svms(
        vectors, by_label(assigned["row_no"].to_numpy(), assigned), proposed, folds, settings
    )
    cells = proposed.tocoo()
    pairs = pl.DataFrame({"doc_id": doc_ids[cells.row], "label_id": cells.col})
    steps.store_scores(scratch, "svm_scores", pairs, svm_score=scores)
    return svms


def _fit_ranker(
    scratch: Scratch, signals: str, count_documents: int, settings: RankerSettings
) -> Ranker:
    scratch.build(signals)
    examples = scratch.frame(
        sql_files.script("training/ranker_examples"), [signals, HELD_OUT_FOLD, count_documents]
    )
    is_right = examples["is_right"].to_numpy()
    return Ranker.fit(examples.drop("is_right", *steps.KEYS), is_right, settings)


def _familiarity_floors(scratch: Scratch) -> dict[str, float]:
    measures = steps.signals(scratch, "familiarity").drop("doc_id")
    return measures.quantile(_UNFAMILIAR_QUANTILE, "lower").row(0, named=True)


def _kept(scratch: Scratch, choice: Choice) -> tuple[dict[str, Any], dict[str, str]]:
    """The learned tables and the SQL that prediction reads."""
    wanted = [*choice.names, *_OUTPUTS, "families", "label_terms"]
    kept, definitions = scratch.needed_later(wanted, _ALSO_KEPT, _WRITTEN_BY_PYTHON)
    tables = {name: scratch.tables[name] for name in kept if name in scratch.tables}
    for name in sorted({*kept} - tables.keys()):
        scratch.build(name)
        table = scratch.frame("from query_table(?)", [name])
        if name in ("training_documents", "training_labels"):
            table = table.drop("fold")
        elif "fold" in table.columns:
            table = table.filter(fold=COUNT_FOLDS)
        tables[name] = table.sort(table.columns[:3]).to_arrow()
    return tables, definitions
