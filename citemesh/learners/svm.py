"""One linear SVM per heading: the settings, and scoring."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

LANES = 32  # The kernels fit SVMs side by side, in multiples of this.
_FULL_SHARE = 0.2
_MAX_DENSE_FEATURES = 1024


def in_whole_lanes(columns: np.ndarray) -> np.ndarray:
    """With as many more columns of zeros as the kernels need."""
    spare = -columns.shape[1] % LANES
    return np.pad(columns, ((0, 0), (0, spare))) if spare else columns


@dataclass(frozen=True)
class SvmSettings:
    cost: float = 0.6
    passes: int = 3
    min_examples: int = 3
    # A heading keeps its weights above the floor, up to a number that grows with its examples.
    weight_floor: float = 0.06
    base_weights: int = 2000
    weights_per_example: int = 4
    # Most documents lack a heading, so the bias starts at the negative margin and moves slowly.
    # That converges in fewer passes. A prior of 0 and a scale of 1 are liblinear's.
    bias_prior: float = -1.0
    bias_scale: float = 0.3
    max_examples: int = 100_000  # For each block of headings.
    seed: int = 0


@dataclass(frozen=True)
class Svms:
    weights: sparse.csr_array  # Features by labels. Frequent features come first.
    biases: NDArray[np.float32]  # NaN for a label with too few examples.

    @cached_property
    def _dense_weights(self) -> NDArray[np.float32]:
        """The first features weigh in on most labels, so looking up a few beats summing all."""
        count_full = np.count_nonzero(np.diff(self.weights.indptr) > _FULL_SHARE * len(self.biases))
        dense: NDArray[np.float32] = self.weights[: min(count_full, _MAX_DENSE_FEATURES)].toarray()
        return dense

    def score(
        self, vectors: sparse.csr_array, rows: NDArray[np.int32], labels: NDArray[np.int32]
    ) -> NDArray[np.float32]:
        """The decision values of the given (row, label) pairs."""
        scores, dense = self.biases[labels], self._dense_weights
        order = np.argsort(rows, kind="stable")
        ends = np.searchsorted(rows[order], range(1, vectors.shape[0]))
        # Row by row into a dense vector: twice as fast as a product of sparse matrices.
        for row, pairs in enumerate(np.split(order, ends)):
            cells = slice(vectors.indptr[row], vectors.indptr[row + 1])
            features, values, wanted = vectors.indices[cells], vectors.data[cells], labels[pairs]
            if len(dense):
                is_dense = features < len(dense)
                looked_up = dense.take(features[is_dense, None] * len(self.biases) + wanted)
                # Not by BLAS, whose sums would depend on the machine and on the pool's size.
                scores[pairs] += np.einsum("f,fl->l", values[is_dense], looked_up)
                features, values = features[~is_dense], values[~is_dense]
            scores[pairs] += (self.weights[features].T @ values)[wanted]
        return scores
