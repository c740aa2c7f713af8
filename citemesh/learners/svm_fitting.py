"""Training one linear SVM per heading, with out-of-fold scores at almost no further cost.

A block is a few similar headings. Each has one vector lane per fold, which leaves that fold out.
The model keeps the mean of the lanes, which scores a new document on the scale that the rankers
learned. A block trains only on the documents that are examples for one of its headings, so the cost
does not grow as documents times headings.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from citemesh.learners.svm import SvmSettings, in_whole_lanes

Labels = NDArray[np.intp]

_BLOCK_HEADINGS = 4
_SKETCH_WIDTH = 128
_SKETCHED_DOCUMENTS = 50_000
_LEADERS_AT_ONCE = 256


class Examples(NamedTuple):
    vectors: sparse.csr_array  # Documents by features.
    targets: sparse.csr_array  # Labels by documents: 1 if assigned, -1 if wrong but plausible.
    proposed: sparse.csr_array  # Labels by documents: the pairs that need an out-of-fold score.
    folds: NDArray[np.int8]


class Start(NamedTuple):
    weights: sparse.csr_array  # Labels by features.
    biases: NDArray[np.float32]


class Fitted(NamedTuple):
    labels: Labels
    weights: sparse.csr_array  # These labels by features.
    biases: NDArray[np.float32]
    scores: NDArray[np.float32]  # For the cells of `proposed[labels]`; NaN with too few examples.


def similar_blocks(targets: sparse.csr_array, settings: SvmSettings) -> list[Labels]:
    """Group the labels that have enough examples, so that a block's share their documents."""
    counts = [np.count_nonzero(_row(targets, label)[1] > 0) for label in range(targets.shape[0])]
    labels = np.flatnonzero(np.array(counts) >= settings.min_examples)
    sketches = _sketches(targets, settings.seed)[labels]
    leaders = np.argsort(-np.diff(targets.indptr)[labels], kind="stable")
    is_free, blocks = np.ones(len(labels), bool), []
    for start in range(0, len(leaders), _LEADERS_AT_ONCE):
        some = leaders[start : start + _LEADERS_AT_ONCE]
        some = some[is_free[some]]
        for leader, closeness in zip(some, sketches[some] @ sketches.T, strict=True):
            if is_free[leader]:
                closeness[~is_free], closeness[leader] = -np.inf, np.inf
                members = []
                for _ in range(min(_BLOCK_HEADINGS, int(np.count_nonzero(is_free)))):
                    members.append(closeness.argmax())
                    closeness[members[-1]] = -np.inf
                is_free[members] = False
                blocks.append(labels[members])
    return blocks


def fit_blocks(
    examples: Examples, settings: SvmSettings, blocks: Sequence[Labels], start: Start | None = None
) -> Fitted:
    """The weights are drawn to the `start`, or else to zero."""
    count_lanes = int(examples.folds.max()) + 1
    fitted = [_fit_block(examples, settings, labels, count_lanes, start) for labels in blocks]
    labels, weights, biases, scores = zip(*fitted, strict=True)
    return Fitted(
        np.concatenate(labels),
        sparse.vstack(weights, format="csr"),
        np.concatenate(biases),
        np.concatenate(scores),
    )


def _fit_block(
    examples: Examples, settings: SvmSettings, labels: Labels, count_lanes: int, start: Start | None
) -> Fitted:
    from citemesh.learners import svm_kernel  # Numba is slow to import, and only this needs it.

    vectors, targets, proposed, folds = examples
    taught = _documents_of(targets, labels)[: settings.max_examples]
    scored = _documents_of(proposed, labels)
    rows = _united([taught, scored])
    is_positive = np.zeros((len(rows), len(labels)), bool)
    for index, label in enumerate(labels):
        documents, signs = _row(targets, label)
        positives = documents[(signs > 0) & (documents <= taught[-1])]
        is_positive[np.searchsorted(rows, positives), index] = True
    places = np.searchsorted(rows, taught)
    # Most features of a block are in one wrong example and no other. They would get a weight near
    # zero, and without them the weights stay in the processor's cache.
    votes = np.array(is_positive.any(axis=1), np.uint8)
    votes[places] += 1
    matrix = (_unsigned(vectors.indptr), _unsigned(vectors.indices), vectors.data)
    gathered = svm_kernel.gather_rows(*matrix, rows.astype(np.uint32), votes, vectors.shape[1])
    block, left_out, used = gathered[:3], gathered[3], gathered[4]

    learns_from = (folds[rows, None] != np.arange(count_lanes)).astype(np.int8)
    signs = np.where(is_positive, np.int8(1), np.int8(-1))
    lanes = in_whole_lanes((signs[:, :, None] * learns_from[:, None, :]).reshape(len(rows), -1))
    width = len(labels) * count_lanes
    random = np.random.default_rng(settings.seed)
    schedule = np.concatenate([random.permutation(places) for _ in range(settings.passes)])
    weights = _aligned_zeros(len(used) + 1, lanes.shape[1])
    weights[-1] = settings.bias_prior
    if start:
        earlier = start.weights[labels]
        biases = np.nan_to_num(start.biases[labels], nan=settings.bias_prior)
        known = np.vstack([earlier[:, used].T.toarray(), biases])
        weights[:, :width] = known.repeat(count_lanes, axis=1)
    svm_kernel.fit_lanes(
        *block,
        left_out,
        lanes,
        schedule.astype(np.uint32),
        settings.cost,
        settings.bias_scale,
        weights,
    )

    final = svm_kernel.lane_means(weights, len(labels), count_lanes)
    sizes = np.abs(final[:, :-1])
    floors = np.fromiter(
        map(partial(_floor, settings), sizes, is_positive.sum(axis=0), strict=False), np.float32
    )
    scored_places = np.searchsorted(rows, scored).astype(np.uint32)
    (lane_floors,) = in_whole_lanes(floors.repeat(count_lanes)[None])
    scores = svm_kernel.score_lanes(*block, scored_places, weights, lane_floors)
    scores = scores[:, :width].reshape(len(scored), len(labels), count_lanes)
    examples_seen = is_positive.T.astype(np.int32) @ learns_from
    scores[:, examples_seen < settings.min_examples] = np.nan
    held_out = []
    for index, label in enumerate(labels):
        wanted, _ = _row(proposed, label)
        held_out.append(scores[np.searchsorted(scored, wanted), index, folds[wanted]])

    owners, features = np.nonzero((sizes >= floors[:, None]) & (sizes > 0))
    starts = np.searchsorted(owners, range(len(labels) + 1)).astype(np.int32)
    cells = (final[owners, features], used[features].astype(np.int32), starts)
    kept = sparse.csr_array(cells, (len(labels), vectors.shape[1]))
    if start:  # With the weights of the features that these examples lack.
        earlier.data[np.isin(earlier.indices, used)] = 0
        kept += earlier
    return Fitted(labels, kept, final[:, -1].copy(), np.concatenate(held_out))


def _floor(settings: SvmSettings, sizes: NDArray[np.float32], count_positives: int) -> float:
    """The smallest weight that a label keeps."""
    most = settings.base_weights + settings.weights_per_example * count_positives
    large = sizes[sizes >= settings.weight_floor]
    return settings.weight_floor if len(large) <= most else np.partition(large, -most)[-most]


def _sketches(targets: sparse.csr_array, seed: int) -> NDArray[np.float32]:
    """A random projection of each label's documents, in whole numbers so that sums are exact."""
    sample = abs(targets[:, :_SKETCHED_DOCUMENTS]).astype(np.float32)
    signs = np.random.default_rng(seed).integers(-1, 2, (sample.shape[1], _SKETCH_WIDTH), np.int8)
    sketches = sample @ signs.astype(np.float32)
    return np.round(1000 * sketches / (np.linalg.norm(sketches, axis=1, keepdims=True) + 1e-9))


def _row(matrix: sparse.csr_array, number: int) -> tuple[np.ndarray, np.ndarray]:
    cells = slice(matrix.indptr[number], matrix.indptr[number + 1])
    return matrix.indices[cells], matrix.data[cells]


def _documents_of(matrix: sparse.csr_array, labels: Labels) -> np.ndarray:
    return _united([_row(matrix, label)[0] for label in labels])


def _united(ordered: list[np.ndarray]) -> np.ndarray:
    merged = np.sort(np.concatenate(ordered))
    return merged[np.diff(merged, prepend=-1) > 0]


def _unsigned(numbers: np.ndarray) -> np.ndarray:
    return np.asarray(numbers).view(f"u{numbers.itemsize}")


def _aligned_zeros(height: int, width: int) -> NDArray[np.float32]:
    """Starts on a cache line, so that no vector load straddles two."""
    spare = np.zeros(height * width + 16, np.float32)
    start = -spare.ctypes.data % 64 // 4
    return spare[start : start + height * width].reshape(height, width)
