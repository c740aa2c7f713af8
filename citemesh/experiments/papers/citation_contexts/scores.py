"""Micro-averaged scores, and whether two systems differ by more than chance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

LEVEL = 0.05
_RESAMPLES = 2000


class Outcome(NamedTuple):
    """For the documents that were scored; the first two are documents by classes."""

    gold: NDArray[np.bool_]
    predicted: NDArray[np.bool_]
    folds: NDArray[np.int64]

    def counts(self, axis: int) -> NDArray[np.int64]:
        """Right, predicted and gold headings: per class (axis 0) or per document (axis 1)."""
        flags = (self.gold & self.predicted, self.predicted, self.gold)
        return np.stack([flag.sum(axis) for flag in flags], axis=-1)

    def overall(self) -> NDArray[np.float64]:
        return scores(self.counts(1).sum(axis=0))

    def by_fold(self) -> NDArray[np.float64]:
        counts = self.counts(1)
        return scores(np.array([counts[self.folds == n].sum(0) for n in np.unique(self.folds)]))


def scores(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Precision, recall and F along the last axis."""
    right, predicted, gold = np.moveaxis(counts, -1, 0)
    wholes = (predicted, gold, (predicted + gold) / 2)
    return np.stack([right / np.where(whole > 0, whole, 1) for whole in wholes], axis=-1)


def wilcoxon(system: Outcome, reference: Outcome) -> list[float]:
    """Two-sided p of the signed-rank test over folds, for precision, recall and F."""
    differences = np.round(system.by_fold() - reference.by_fold(), 12).T
    changed = [row[row != 0] for row in differences]
    return [float(stats.wilcoxon(row).pvalue) if len(row) > 1 else 1.0 for row in changed]


def gain_interval(system: Outcome, reference: Outcome) -> tuple[float, float]:
    """The 95% interval of the gain in F, from resampling documents."""
    random = np.random.default_rng(0)
    ours, theirs = system.counts(1), reference.counts(1)
    samples = (random.integers(len(ours), size=len(ours)) for _ in range(_RESAMPLES))
    gains = [scores(ours[rows].sum(0))[2] - scores(theirs[rows].sum(0))[2] for rows in samples]
    low, high = np.quantile(gains, [LEVEL / 2, 1 - LEVEL / 2])
    return float(low), float(high)
