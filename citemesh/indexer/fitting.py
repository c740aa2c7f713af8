"""The learners of the default model. pipeline.py says what each is given and stores."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
from scipy import sparse

from citemesh.features.errors import FeatureError
from citemesh.features.families import DEFAULT_FAMILIES
from citemesh.features.matrices import row_numbers
from citemesh.indexer import excerpts, label_flags
from citemesh.indexer.batches import Batch, Sample
from citemesh.indexer.settings import HELD_OUT_FOLD, Settings
from citemesh.indexer.steps import KEYS, ranked
from citemesh.indexer.training_run import TrainingRun, of_batch
from citemesh.learners.neighbours import nearest
from citemesh.learners.ranker import Ranker, RankerSettings
from citemesh.learners.stored import StoredValues
from citemesh.learners.stored_matrices import Rows, save_stacked, save_transposed
from citemesh.learners.svm_fitting import Examples, Labels, fit_blocks, similar_blocks
from citemesh.model.held_out import estimate_held_out
from citemesh.runtime.tasks import PerProcess

_MIN_SVM_TASKS, _EXAMPLES_PER_SVM_TASK = 32, 500_000
_UNFAMILIAR_QUANTILE = 0.005


def fit_neighbours(run: TrainingRun) -> None:
    values = run.values
    used = values["vocabulary"]["family_no"].unique().to_pylist()
    for number, label in enumerate(values["families"]["name"].to_pylist()):
        if number not in used and (label not in DEFAULT_FAMILIES or not used):
            raise FeatureError.for_empty(label)
    _stack(run, "training_vectors", "vector_matrix", Sample.ALL)
    _transpose(values, "training_vectors", "neighbour_index", run.settings.max_postings)
    run.each(partial(_flag_labels, values), run.batches(Sample.ALL))
    _stack(run, "label_flags", "flags", Sample.ALL)


def fit_svms(run: TrainingRun) -> None:
    """Also scores the pools of the rankers' documents, out of fold."""
    values, settings = run.values, run.settings
    run.each(partial(_choose_examples, values, settings), run.batches(Sample.ALL))
    _stack(run, "targets_by_document", "targets", Sample.ALL)
    _transpose(values, "targets_by_document", "targets", settings.svm.max_examples)
    _stack(run, "pools_by_document", "pools", Sample.RANKED)
    _transpose(values, "pools_by_document", "pools")
    targets, pools = values["targets"], values["pools"]
    blocks = similar_blocks(targets, settings.svm)
    # Blocks come in falling size, so that every n-th makes tasks of equal size.
    count = min(max(_MIN_SVM_TASKS, targets.nnz // _EXAMPLES_PER_SVM_TASK), len(blocks))
    shares = [(number, blocks[number::count]) for number in range(count)]
    del targets

    examples = PerProcess(partial(_examples, values))
    fitted = run.each(partial(_fit_blocks, values, examples, settings), shares)
    biases = np.full(pools.shape[0], np.nan, np.float32)
    scores = np.full(pools.nnz, np.nan, np.float32)
    for labels, their_biases, their_scores in fitted:
        biases[labels] = their_biases
        cells = [np.arange(*pools.indptr[label : label + 2]) for label in labels]
        scores[np.concatenate(cells)] = their_scores
    by_label = sparse.csr_array((scores, pools.indices, pools.indptr), pools.shape)
    values.save("held_out_svm_scores", by_label.T.tocsr())
    values.save("svm_biases", biases)
    parts = [partial(_rows, values, n, labels, "weights") for n, (labels, *_) in enumerate(fitted)]
    shape = (len(biases), len(values["vocabulary"]))
    save_stacked(values.folder / "weights_by_label", parts, shape)
    _transpose(values, "weights_by_label", "svm_weights")


def fit_first_ranker(run: TrainingRun) -> None:
    ranker, _ = _fit_ranker(run, "first_signals", Sample.FIRST, run.settings.first_ranker)
    run.values.save("first_ranker", ranker)


def fit_second_ranker(run: TrainingRun) -> None:
    """Also fills in the card, from the documents that neither ranker learned from."""
    ranker, held_out = _fit_ranker(run, "second_signals", Sample.RANKED, run.settings.second_ranker)
    run.values.save("second_ranker", ranker)
    labels = pl.DataFrame(run.values["labels"]).select("label_id", "descriptor_ui")
    with run.united(Sample.RANKED, ["score_bounds", "narrower_finalists"]) as sealed:
        sealed.give(ranker_scores=ranked("score", held_out.to_arrow(), ranker))
        sealed.give(excerpt_scores=excerpts.NO_SCORES)
        scored = sealed.frame("scores").sort(KEYS)
    run.values.hand_on("held_out_scores", scored.to_arrow())
    unseen = pl.DataFrame(run.values["own_folds"]).filter(fold=HELD_OUT_FOLD)
    gold = run.joined("training_headings", Sample.RANKED).join(unseen, "doc_id", "semi")
    familiarity = run.joined("familiarity", Sample.RANKED).drop("doc_id")
    run.card |= estimate_held_out(scored.join(labels, on="label_id").drop("label_id"), gold)
    run.card["familiarity"] = familiarity.quantile(_UNFAMILIAR_QUANTILE, "lower").row(0, named=True)


def _fit_ranker(
    run: TrainingRun, name: str, sample: Sample, settings: RankerSettings
) -> tuple[Ranker, pl.DataFrame]:
    """Also returns the rows of the held-out fold, which it has not seen."""
    signals = run.joined(name, sample)
    documents = pl.DataFrame(run.values["training_documents"]).select("doc_id", "row_no", "fold")
    assigned = run.joined("training_labels", sample).select("row_no", "label_id", is_right=True)
    rows = (
        signals.select(KEYS)
        .with_row_index("place")
        .join(documents, "doc_id")
        .join(assigned, ["row_no", "label_id"], "left")
        .sort(KEYS)
    )
    taught = rows.filter(pl.col("fold") != HELD_OUT_FOLD)
    is_right = taught["is_right"].is_not_null().to_numpy()
    ranker = Ranker.fit(signals.drop(*KEYS, "fold"), taught["place"].to_numpy(), is_right, settings)
    return ranker, signals[rows.filter(fold=HELD_OUT_FOLD)["place"]]


def _flag_labels(values: StoredValues, batch: Batch) -> None:
    stored = of_batch(values, batch.number)
    pairs = pl.DataFrame(stored["training_pairs"])
    stored.hand_on("flags", label_flags.matrix(pairs, batch.rows, len(values["labels"])))


def _choose_examples(values: StoredValues, settings: Settings, batch: Batch) -> None:
    stored, flags = of_batch(values, batch.number), values["label_flags"]
    own = flags[batch.rows]
    if batch.sample <= Sample.RANKED:
        pool = stored["pool"]
        places = (row_numbers(pool, batch.doc_ids), pool["label_id"].to_numpy())
        suggested = sparse.csr_array((np.ones(len(pool), np.int8), places), own.shape)
        stored.hand_on("pools", suggested)
    else:  # The labels of a few neighbours, found by the weighty features alone.
        vectors = values["training_vectors"][batch.rows]
        vectors.data[abs(vectors.data) < settings.example_weight_floor] = 0
        vectors.eliminate_zeros()
        index = values["neighbour_index"]
        suggested = neighbours_labels(vectors, index, flags, settings.example_neighbours)
    stored.hand_on("targets", example_targets(own, suggested))


def neighbours_labels(
    vectors: sparse.csr_array, index: sparse.csr_array, flags: sparse.csr_array, count: int
) -> sparse.csr_array:
    """Training documents by labels: those of the `count` nearest besides itself."""
    near = nearest(vectors, index, count + 1)
    found, columns = np.unique(near.col, return_inverse=True)
    links = sparse.csr_array((near.data > 0, (near.row, columns)), (near.shape[0], len(found)))
    return links @ label_flags.having(flags[found], "is_assigned")


def example_targets(own_flags: sparse.csr_array, suggested: sparse.csr_array) -> sparse.csr_array:
    """The SVMs learn from a document's labels (1), and from wrong ones that it suggests (-1)."""
    plausible = ((suggested > 0) + (own_flags > 0)).astype(np.int8)
    return 2 * label_flags.having(own_flags, "is_assigned").astype(np.int8) - plausible


def _examples(values: StoredValues) -> Examples:
    folds = values["own_folds"]["fold"].to_numpy()
    return Examples(values["training_vectors"], values["targets"], values["pools"], folds)


def _fit_blocks(
    values: StoredValues,
    examples: PerProcess[Examples],
    settings: Settings,
    task: tuple[int, Sequence[Labels]],
) -> tuple[np.ndarray, ...]:
    """Returns the labels, their biases and their out-of-fold scores."""
    number, blocks = task
    fitted = fit_blocks(examples.get(), settings.svm, blocks)
    of_batch(values, number).hand_on("weights", fitted.weights)
    return fitted.labels, fitted.biases, fitted.scores


def _stack(run: TrainingRun, name: str, part: str, sample: Sample) -> None:
    """Join the batches' matrices into one, with a row for each training document."""
    parts = [partial(_rows, run.values, b.number, b.rows, part) for b in run.batches(sample)]
    shape = (len(run.values["own_folds"]), parts[0]()[1].shape[1])
    save_stacked(run.values.folder / name, parts, shape)


def _rows(values: StoredValues, number: int, row_nos: np.ndarray, name: str) -> Rows:
    return row_nos, of_batch(values, number)[name]


def _transpose(values: StoredValues, source: str, name: str, most: int | None = None) -> None:
    save_transposed(values.folder / name, values[source], most)
