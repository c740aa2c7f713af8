"""What a system suggested, and its micro-averaged scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citemesh.scoring import measures


class Outcome(NamedTuple):
    """For the documents that were scored; the first two are documents by classes."""

    gold: NDArray[np.bool_]
    predicted: NDArray[np.bool_]
    folds: NDArray[np.int64]

    def counts(self, axis: int) -> NDArray[np.int64]:
        """Gold, predicted and right headings: per class (axis 0) or per document (axis 1)."""
        flags = (self.gold, self.predicted, self.gold & self.predicted)
        return np.stack([flag.sum(axis) for flag in flags], axis=-1)

    def overall(self) -> NDArray[np.float64]:
        return scores(self.counts(1).sum(axis=0))

    def by_fold(self) -> NDArray[np.float64]:
        counts = self.counts(1)
        return scores(np.array([counts[self.folds == n].sum(0) for n in np.unique(self.folds)]))


def scores(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Precision, recall and F along the last axis."""
    return np.stack([*measures.scores(*np.moveaxis(counts, -1, 0)).values()], axis=-1)
