"""Training the default model.

Documents pass through `tasks` in batches, stage by stage. Between the stages come the statistics
and the fits that need many batches at once. All that they hand on lies on a shelf, not in memory.
"""

import polars as pl
import pyarrow as pa

from citemesh.features.families import Choice
from citemesh.indexer.model import Indexer
from citemesh.indexer.ranker_stage import fit_first_ranker, fit_second_ranker
from citemesh.indexer.settings import COUNT_FOLDS, WRITTEN_BY_PYTHON, Settings
from citemesh.indexer.work_folder import Shelf
from citemesh.indexer.svm_stage import fit_svms
from citemesh.indexer.tasks import Tasks
from citemesh.indexer.training_run import Stage, Workshop
from citemesh.runtime.progress import Progress
from citemesh.store.database import Database
from citemesh.store.sealed import built_in_definitions
from citemesh.store.selection import DocIds
from citemesh.features.matrices import learn_vocabulary, numbered_families

_STATISTICS = (
    *("label_signals", "phrase_statistics", "cue_statistics", "journal_priors", "label_pairs"),
    *("phrase_stems", "label_words"),
)
_LEARNED_LATER = {"vocabulary", "label_corrections", *_STATISTICS}
_OUTPUTS = ["text_vectors", "pool", "second_signals", "familiarity", "label_terms"]

_FEATURES = Stage("Computing features", 0.03, 0.12)
_WEIGHTS = Stage("Weighting features", 0.12, 0.17)
_LABELS = Stage("Counting headings", 0.17, 0.18)


def fit_indexer(
    warehouse: Database,
    doc_ids: DocIds,
    shelf: Shelf,
    settings: Settings,
    choice: Choice,
    progress: Progress,
) -> Indexer:
    """The model's large matrices lie on the shelf, so save it before that goes."""
    progress("Reading the vocabulary", 0.0)
    definitions = built_in_definitions() | choice.definitions
    shop = Workshop(warehouse, doc_ids, shelf, settings, definitions, progress)
    kept, kept_definitions = _learn_thesaurus(shop, choice)
    _compute_vectors(shop)
    _count_labels(shop)  # Labels come in only now that every feature has been computed.
    svms = fit_svms(shop)
    first = fit_first_ranker(shop)
    second, card = fit_second_ranker(shop)
    tables = {name: _as_kept(shop, choice, name) for name in kept}
    index, flags = shop.matrix("index"), shop.matrix("label_flags")
    return Indexer(card, tables, kept_definitions, svms, index, flags, first, second)


def _learn_thesaurus(shop: Workshop, choice: Choice) -> tuple[list[str], dict[str, str]]:
    """Shelve what needs no batch. Returns the tables and the SQL that prediction reads."""
    shop.shelf.put("families", numbered_families(shop.settings.families))
    for name, table in choice.tables.items():
        shop.shelf.put(name, table)
    with shop.uniting([]) as scratch:
        scratch.read_from(shop.warehouse, shop.doc_ids[: shop.count_counted])
        scratch.learn_for(choice.names)
        scratch.read_from(shop.warehouse, shop.doc_ids)
        wanted = [*choice.names, *_OUTPUTS]
        kept, definitions = scratch.needed_later(wanted, _LEARNED_LATER, WRITTEN_BY_PYTHON)
        shop.shelve(scratch, sorted({*kept} - _LEARNED_LATER - {*shop.shelf}))
    return kept, definitions


def _compute_vectors(shop: Workshop) -> None:
    shop.each(_FEATURES, Tasks.compute_features, shop.counted)
    with shop.uniting(shop.counted, "feature_values") as scratch:
        learn_vocabulary(scratch)
        shop.shelve(scratch, ["vocabulary"])
    shop.each(_WEIGHTS, Tasks.weigh_features, shop.batches)
    shop.stack("vectors", shop.batches, "vocabulary")
    shop.transpose("vectors", "index", shop.settings.max_postings)


def _count_labels(shop: Workshop) -> None:
    shop.each(_LABELS, Tasks.read_labels, shop.batches)
    shop.stack("label_flags", shop.batches, "labels")
    read = ("descriptor_matches", "document_stems", "document_cues")
    with shop.uniting(shop.counted, *read, "training_labels", "training_pairs") as scratch:
        scratch.read_from(shop.warehouse, shop.doc_ids)
        shop.shelve(scratch, _STATISTICS)


def _as_kept(shop: Workshop, choice: Choice, name: str) -> pa.Table:
    """With only the fold that new documents have, and in a fixed order."""
    if name in choice.tables or name not in {*shop.definitions, "training_documents"}:
        return shop.shelf[name]
    table = pl.DataFrame(shop.shelf[name])
    if name == "training_documents":
        return table.drop("fold").to_arrow()
    if "fold" in table.columns:
        table = table.filter(fold=COUNT_FOLDS)
    return table.sort(table.columns[:3]).to_arrow()
