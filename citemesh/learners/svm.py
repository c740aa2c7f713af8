"""One linear SVM per heading, with out-of-fold scores at almost no further cost.

A block is a few similar headings. Each has one vector lane per fold, which leaves that fold out,
and one lane that learns from everything. A block trains only on the documents for which one of its
headings is proposed or assigned, so the cost does not grow as documents times headings.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from citemesh.parallel import map_in_threads

_BLOCK_HEADINGS = 4
_SKETCH_WIDTH = 128


@dataclass(frozen=True)
class SvmSettings:
    cost: float = 0.8
    passes: int = 3
    min_examples: int = 3
    weight_floor: float = 0.07
    # Most documents lack a heading, so the bias starts at the negative margin and moves slowly.
    # That converges in fewer passes. A prior of 0 and a scale of 1 are liblinear's.
    bias_prior: float = -1.0
    bias_scale: float = 0.3
    seed: int = 0


class Svms(NamedTuple):
    weights: sparse.csr_array  # Features by labels.
    biases: NDArray[np.float32]  # NaN for a label with too few examples.

    def score(
        self, vectors: sparse.csr_array, rows: NDArray[np.int32], labels: NDArray[np.int32]
    ) -> NDArray[np.float32]:
        """The decision values of the given (row, label) pairs."""
        scores = self.biases[labels]
        step = 128

        def add_block(start: int) -> None:
            pairs = np.flatnonzero((rows >= start) & (rows < start + step))
            products = (vectors[start : start + step] @ self.weights).toarray()
            scores[pairs] += products[rows[pairs] - start, labels[pairs]]

        map_in_threads(add_block, range(0, vectors.shape[0], step))
        return scores


def fit_svms(
    vectors: sparse.csr_array,
    assigned: sparse.csc_array,
    proposed: sparse.csc_array,
    folds: NDArray[np.int8],
    settings: SvmSettings,
) -> tuple[Svms, NDArray[np.float32]]:
    """Also returns the out-of-fold score of each stored cell of `proposed`, or NaN."""
    from citemesh.learners import svm_kernel  # Numba is slow to import, and only training needs it.

    count_lanes = int(folds.max()) + 2
    learns_from = (folds[:, None] != np.arange(count_lanes)).astype(np.int8)
    matrix = (vectors.indptr.astype(np.uint32), vectors.indices.astype(np.uint32), vectors.data)
    reach = sparse.csc_array(assigned + proposed)
    biases = np.full(assigned.shape[1], np.nan, np.float32)
    held_out_scores = np.full(proposed.nnz, np.nan, np.float32)

    def fit_block(labels: NDArray[np.intp]) -> sparse.coo_array:
        rows = np.unique(reach[:, labels].indices)
        gathered = svm_kernel.gather_rows(*matrix, rows.astype(np.uint32), vectors.shape[1])
        block, used = gathered[:3], gathered[3]
        is_positive = assigned[:, labels].toarray()[rows] > 0
        signs = np.where(is_positive, np.int8(1), np.int8(-1))
        targets = (signs[:, :, None] * learns_from[rows, None, :]).reshape(len(rows), -1)
        random = np.random.default_rng(settings.seed)
        schedule = np.concatenate([random.permutation(len(rows)) for _ in range(settings.passes)])
        weights = _aligned_zeros(len(used) + 1, targets.shape[1])
        weights[-1] = settings.bias_prior
        svm_kernel.fit_lanes(
            *block,
            np.ascontiguousarray(targets),
            schedule.astype(np.uint32),
            settings.cost,
            settings.bias_scale,
            weights,
        )
        scores = svm_kernel.score_lanes(*block, weights, settings.weight_floor)
        scores = scores.reshape(len(rows), len(labels), count_lanes)
        examples_seen = is_positive.T.astype(np.int32) @ learns_from[rows]
        scores[:, examples_seen < settings.min_examples] = np.nan
        for index, label in enumerate(labels):
            cells = slice(proposed.indptr[label], proposed.indptr[label + 1])
            wanted = proposed.indices[cells]
            held_out_scores[cells] = scores[np.searchsorted(rows, wanted), index, folds[wanted]]
        final = np.ascontiguousarray(weights[:, count_lanes - 1 :: count_lanes])
        biases[labels] = final[-1]
        features, indices = np.nonzero(final[:-1])
        positions = (used[features].astype(np.int32), labels[indices].astype(np.int32))
        return sparse.coo_array((final[features, indices], positions), shape=shape)

    shape = (vectors.shape[1], assigned.shape[1])
    trainable = np.flatnonzero(np.diff(assigned.indptr) >= settings.min_examples)
    blocks = map_in_threads(fit_block, _similar_blocks(reach, trainable, settings.seed))
    return Svms(_joined(blocks, shape), biases), held_out_scores


def _aligned_zeros(height: int, width: int) -> NDArray[np.float32]:
    """Starts on a cache line, so that no vector load straddles two."""
    spare = np.zeros(height * width + 16, np.float32)
    start = -spare.ctypes.data % 64 // 4
    return spare[start : start + height * width].reshape(height, width)


def _similar_blocks(
    reach: sparse.csc_array, labels: NDArray[np.intp], seed: int
) -> list[NDArray[np.intp]]:
    """Group labels that reach the same documents, as judged by a random projection."""
    projection = np.random.default_rng(seed).integers(-1, 2, (reach.shape[0], _SKETCH_WIDTH))
    sketches = (reach[:, labels].T > 0).astype(np.float32) @ projection.astype(np.float32)
    sketches /= np.linalg.norm(sketches, axis=1, keepdims=True) + 1e-9
    is_free = np.ones(len(labels), bool)
    blocks = []
    for leader in np.argsort(-np.diff(reach.indptr)[labels], kind="stable"):
        if is_free[leader]:
            free = np.flatnonzero(is_free)
            closeness = np.einsum("ij,j->i", sketches[free], sketches[leader])
            closeness[free == leader] = np.inf
            members = free[np.argsort(-closeness, kind="stable")[:_BLOCK_HEADINGS]]
            is_free[members] = False
            blocks.append(labels[members])
    return blocks


def _joined(blocks: list[sparse.coo_array], shape: tuple[int, int]) -> sparse.csr_array:
    if not blocks:
        return sparse.csr_array(shape, dtype=np.float32)
    values, features, labels = (
        np.concatenate([getattr(block, part) for block in blocks])
        for part in ("data", "row", "col")
    )
    return sparse.csr_array((values, (features, labels)), shape=shape)
