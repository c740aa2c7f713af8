"""One linear SVM per heading: the settings, and scoring."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from citemesh.parallel import map_in_threads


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
        step = 128

        def add_block(start: int) -> None:
            pairs = np.flatnonzero((rows >= start) & (rows < start + step))
            products = (vectors[start : start + step] @ self.weights).toarray()
            scores[pairs] += products[rows[pairs] - start, labels[pairs]]

        map_in_threads(add_block, range(0, vectors.shape[0], step))
        return scores
