"""The learners of the details. The package's graph says what each is given and stores."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
import pyarrow as pa
from scipy import sparse

from citemesh.indexer.batches import Sample
from citemesh.indexer.details import steps
from citemesh.indexer.details.steps import MAX_CLASSES, PREFIXES
from citemesh.indexer.settings import HELD_OUT_FOLD, Settings
from citemesh.indexer.steps import KEYS
from citemesh.indexer.training_run import TrainingRun
from citemesh.learners.ranker import Ranker, RankerSettings
from citemesh.learners.stored import StoredValues
from citemesh.learners.svm import SvmSettings
from citemesh.learners.svm_fitting import Examples, Fitted, fit_blocks
from citemesh.model.held_out import estimate_held_out
from citemesh.scoring.details import as_headings, carriers

_BLOCK_CLASSES, _COUNT_TASKS = 4, 4
_MAX_ROWS = 250_000
_LEAST_F = 0.15  # A kind that scores less on held-out documents is not suggested.
_NO_INPUTS = ("doc_id", "label_id", "concept_id")
# Beside the second ranker's: the share of its trees, and of its leaves.
_SIZES = {
    "major": (0.35, 0.5),
    "qualifiers": (0.45, 0.75),
    "publication_types": (0.35, 0.25),
    "concepts": (0.4, 0.25),
}


def fit_svms(kind: str, run: TrainingRun) -> None:
    """One SVM for each class of a kind, on whether a document has it at all."""
    values, prefix = run.values, PREFIXES[kind]
    given = pl.DataFrame(values["training_classes"]).filter(kind=kind)
    count_documents, count_ranked = len(values["own_folds"]), _count_ranked(run)
    values.save(f"{prefix}_flags", class_flags(given, count_documents, len(values["labels"])))

    classes = np.arange(len(pl.DataFrame(values["detail_classes"]).filter(kind=kind)))
    blocks = [classes[start : start + _BLOCK_CLASSES] for start in classes[::_BLOCK_CLASSES]]
    tasks = [blocks[number::_COUNT_TASKS] for number in range(min(_COUNT_TASKS, len(blocks)))]
    work = partial(_fit_blocks, kind, values, svm_settings(run.settings), count_ranked)
    fitted = run.each(work, tasks)
    order = np.argsort(np.concatenate([classes[:0], *(one.labels for one in fitted)]))
    empty = sparse.csr_array((0, len(values["vocabulary"])), dtype=np.float32)
    weights = sparse.vstack([empty, *(one.weights for one in fitted)], "csr")
    biases = np.concatenate([empty.data, *(one.biases for one in fitted)])
    scores = np.concatenate([empty.data, *(one.scores for one in fitted)])
    values.save(f"{prefix}_weights", weights[order].T.tocsr())
    values.save(f"{prefix}_biases", biases[order])
    values.save(f"held_out_{prefix}_margins", scores.reshape(-1, count_ranked)[order].T)


def svm_settings(settings: Settings) -> SvmSettings:
    """Every document is an example here, so the usual cost would fit their noise."""
    return replace(settings.svm, cost=0.3, passes=2)


def class_signs(
    given: pl.DataFrame, gold: pl.DataFrame, documents: pl.DataFrame, count_classes: int
) -> np.ndarray:
    """The first classes by documents: 1 if given, -1 if it could have been."""
    signs = np.zeros((count_classes, len(documents)), np.int8)
    signs[:, documents.join(carriers(gold), "doc_id", "semi")["row_no"].to_numpy()] = -1
    given = given.filter(pl.col("class_id") < count_classes)
    signs[given["class_id"].to_numpy(), given["row_no"].to_numpy()] = 1
    return signs


def class_flags(given: pl.DataFrame, count_documents: int, count_labels: int) -> sparse.csr_array:
    """Rows of `training_classes`, as a matrix of documents by label and class."""
    columns = given["label_id"].fill_null(0) * MAX_CLASSES + given["class_id"]
    cells = (np.ones(len(given), np.int8), (given["row_no"].to_numpy(), columns.to_numpy()))
    return sparse.csr_array(cells, (count_documents, count_labels * MAX_CLASSES))


def _fit_blocks(
    kind: str,
    values: StoredValues,
    settings: SvmSettings,
    count_ranked: int,
    blocks: list[np.ndarray],
) -> Fitted:
    documents = pl.DataFrame(values["own_folds"]).with_row_index("row_no")
    given = pl.DataFrame(values["training_classes"]).filter(kind=kind)
    gold = pl.DataFrame(values["training_details"]).filter(kind=kind)
    signs = class_signs(given, gold, documents, max(map(max, blocks)) + 1)
    proposed = sparse.csr_array(np.ones((len(signs), count_ranked), np.int8))
    folds = documents["fold"].to_numpy()
    examples = Examples(values["training_vectors"], sparse.csr_array(signs), proposed, folds)
    return fit_blocks(examples, settings, blocks)


def fit_rankers(kinds: list[str], run: TrainingRun) -> None:
    """Also fills in the card, from the documents that no ranker learned from."""
    values = run.values
    documents = pl.DataFrame(values["own_folds"]).with_row_index("row_no")[: _count_ranked(run)]
    documents = documents.select(pl.col("row_no").cast(pl.Int32), "doc_id", "fold")
    unseen = documents.filter(fold=HELD_OUT_FOLD).select("doc_id")
    suggested = pl.DataFrame(values["held_out_scores"]).filter(
        pl.col("score") >= run.card["cut_off"]
    )
    assigned = run.joined("training_labels", Sample.RANKED).join(documents, "row_no").select(KEYS)
    tables = {
        "labels": values["labels"].sort_by("label_id"),
        "detail_classes": pl.DataFrame(values["detail_classes"])
        .sort("kind", "class_id")
        .to_arrow(),
        "likely_labels": suggested.to_arrow(),
    }
    run.card["details"] = {}
    for kind in kinds:
        gold = pl.DataFrame(values["training_details"]).filter(kind=kind)
        naming = [tables[name] for name in steps.NAMED_BY[kind]]
        signals = run.joined(steps.signals_of(kind), Sample.RANKED)
        signals = signals.join(carriers(gold), "doc_id", "semi")
        taught = signals.join(unseen, "doc_id", "anti")
        if "label_id" in signals.columns:
            taught = taught.join(assigned, KEYS, "semi")
            signals = signals.join(suggested, KEYS, "semi")
        ranker = _fit_ranker(kind, taught, gold, naming, run.settings.second_ranker)
        values.save(f"{PREFIXES[kind]}_ranker", ranker)
        held_out = signals.join(unseen, "doc_id", "semi").to_arrow()
        scored = as_headings(steps.scored(kind, held_out, ranker, *naming))
        gold = gold.join(unseen, "doc_id", "semi")
        estimate = estimate_held_out(
            scored.select("doc_id", "descriptor_ui", "score").sort("doc_id", "descriptor_ui"),
            as_headings(gold).select("doc_id", "descriptor_ui").unique(),
            carriers(gold)["doc_id"],
        )
        if estimate["held_out"]["micro_f"] >= _LEAST_F:
            run.card["details"][kind] = estimate


def _fit_ranker(
    kind: str,
    signals: pl.DataFrame,
    gold: pl.DataFrame,
    naming: list[pa.Table],
    second: RankerSettings,
) -> Ranker:
    keys = ["doc_id", "descriptor_ui"]
    items = steps.named(kind, signals.to_arrow(), np.ones(len(signals), np.float32), *naming)
    right = as_headings(gold).select(*keys, is_right=True).unique()
    rows = as_headings(items).with_row_index("place").join(right, keys, "left").sort(keys)
    rows = rows.gather_every(len(rows) // _MAX_ROWS + 1)
    inputs = signals.select(pl.exclude(pl.String)).drop(_NO_INPUTS, strict=False)
    inputs, is_right = inputs[rows["place"]], rows["is_right"].is_not_null().to_numpy()
    if rows.is_empty():  # As when no text names a concept. It then learns to suggest nothing.
        inputs, is_right = inputs.clear(2), np.zeros(2, bool)
    trees, leaves = _SIZES[kind]
    settings = RankerSettings(
        round(trees * second.trees), round(leaves * second.leaves), 1.5 * second.learning_rate
    )
    return Ranker.fit(inputs, np.arange(len(inputs)), is_right, settings)


def _count_ranked(run: TrainingRun) -> int:
    return sum(len(batch.rows) for batch in run.batches(Sample.RANKED))
