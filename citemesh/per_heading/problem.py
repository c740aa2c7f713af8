"""What a learner is given, and what it returns."""

from pathlib import Path
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from citemesh.per_heading.settings import LearnerSettings


class Problem(NamedTuple):
    matrix: sparse.csr_array  # Documents by features.
    is_assigned: NDArray[np.bool_]  # Documents by headings.
    text_keys: NDArray[np.int64]  # Equal for duplicate texts, which must share a fold.
    settings: LearnerSettings
    # Features by headings: 1 where the feature is that heading's id.
    namesakes: sparse.csr_array | None = None

    def of_rows(self, rows: NDArray[np.bool_]) -> Problem:
        return self._replace(
            matrix=self.matrix[rows],
            is_assigned=self.is_assigned[rows],
            text_keys=self.text_keys[rows],
        )

    def folds(self, count: int) -> NDArray[np.intp]:
        return np.unique(self.text_keys, return_inverse=True)[1] % count

    def best_features(self, count: int) -> list[NDArray[np.intp]]:
        """For each heading, the features whose presence tells most about it, by chi-squared."""
        present = sparse.csr_array(self.matrix != 0, dtype=np.float32)
        total, overall = present.shape[0], present.sum(axis=0)
        spread = overall * (total - overall) + 1
        best = []
        for is_positive in self.is_assigned.T:
            surplus = present[is_positive].sum(axis=0) - overall * is_positive.mean()
            # A feature of every document may still tell by its value, which presence cannot show.
            merit = np.where(overall == total, np.inf, surplus**2 / spread)
            best.append(np.sort(np.argpartition(-merit, min(count, len(merit)) - 1)[:count]))
        return best


class Classifiers(Protocol):
    def margins(self, matrix: sparse.csr_array) -> NDArray[np.float32]:
        """Documents by headings. A heading is assigned where its margin is above 0."""

    def write(self, folder: Path) -> None: ...

    @classmethod
    def read(cls, folder: Path) -> Self: ...
