"""One linear SVM per heading: the settings, and scoring."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


@dataclass(frozen=True)
class SvmSettings:
    cost: float = 0.8
    passes: int = 3
    min_examples: int = 3
    # A heading keeps its weights above the floor, up to a number that grows with its examples.
    weight_floor: float = 0.07
    base_weights: int = 2000
    weights_per_example: int = 4
    # Most documents lack a heading, so the bias starts at the negative margin and moves slowly.
    # That converges in fewer passes. A prior of 0 and a scale of 1 are liblinear's.
    bias_prior: float = -1.0
    bias_scale: float = 0.3
    max_examples: int = 100_000  # For each block of headings.
    seed: int = 0


class Svms(NamedTuple):
    weights: sparse.csr_array  # Features by labels.
    biases: NDArray[np.float32]  # NaN for a label with too few examples.

    def score(
        self, vectors: sparse.csr_array, rows: NDArray[np.int32], labels: NDArray[np.int32]
    ) -> NDArray[np.float32]:
        """The decision values of the given (row, label) pairs."""
        scores = self.biases[labels]
        order = np.argsort(rows, kind="stable")
        ends = np.searchsorted(rows[order], range(1, vectors.shape[0]))
        # Row by row into a dense vector: twice as fast as a product of sparse matrices.
        for row, pairs in enumerate(np.split(order, ends)):
            cells = slice(vectors.indptr[row], vectors.indptr[row + 1])
            products = self.weights[vectors.indices[cells]].T @ vectors.data[cells]
            scores[pairs] += products[labels[pairs]]
        return scores
