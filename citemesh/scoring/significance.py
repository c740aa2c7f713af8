"""Whether a difference between two systems is more than chance."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citemesh.scoring.measures import COUNTS, Floats, macro_f, scores, tally

LEVEL = 0.05
UNDECIDED = "undecided"
_SAMPLES = 2000
_TRIALS = 10_000


class Difference(NamedTuple):
    """Micro-F of two systems, and a 95% interval for the second's lead."""

    first: float
    second: float
    low: float
    high: float

    @property
    def gain(self) -> float:
        return self.second - self.first

    def verdict(self, if_gain: str, if_loss: str) -> str:
        return if_gain if self.low > 0 else if_loss if self.high < 0 else UNDECIDED


def bootstrap(first: NDArray[np.int64], second: NDArray[np.int64]) -> Difference:
    """Resample documents, the same ones for both systems. Each has a row of `COUNTS`."""
    counts = np.hstack([first, second]).astype(np.float64)
    random, size = np.random.default_rng(0), len(counts)
    sums = [
        np.bincount(random.integers(size, size=size), minlength=size) @ counts
        for _ in range(_SAMPLES)
    ]
    sides = np.split(np.array([counts.sum(axis=0), *sums]).T, 2)
    before, after = (scores(*side)["f"] for side in sides)
    low, high = np.quantile((after - before)[1:], [LEVEL / 2, 1 - LEVEL / 2])
    return Difference(*map(float, (before[0], after[0], low, high)))


def paired_bootstrap(
    gold: pl.DataFrame,
    first: pl.DataFrame,
    second: pl.DataFrame,
    doc_ids: NDArray[np.int64] | None = None,
) -> Difference:
    """`bootstrap` for (doc_id, descriptor_ui) rows, over `doc_ids` or the documents of `gold`."""
    chosen = gold["doc_id"] if doc_ids is None else pl.Series("doc_id", doc_ids)
    documents = chosen.unique().sort().to_frame()
    counts = (
        documents.join(tally(gold, side), "doc_id", "left", maintain_order="left")
        for side in (first, second)
    )
    return bootstrap(*(side.select(COUNTS).fill_null(0).to_numpy() for side in counts))


def randomisation_test(first: Floats, second: Floats) -> float:
    """Two-sided p for the difference in `macro_f`, swapping the systems heading by heading."""
    swaps = np.random.default_rng(0).random((_TRIALS, len(first), 1)) < 0.5
    gaps = macro_f(np.where(swaps, first, second)) - macro_f(np.where(swaps, second, first))
    observed = abs(macro_f(second) - macro_f(first))
    return float((np.sum(np.abs(gaps) >= observed - 1e-12) + 1) / (_TRIALS + 1))


def wilcoxon(first: Floats, second: Floats) -> list[float]:
    """Two-sided p of the signed-rank test for each column, over rows such as folds."""
    from scipy import stats  # Slow to import.

    changed = [column[column != 0] for column in np.round(first - second, 12).T]
    return [float(stats.wilcoxon(each).pvalue) if len(each) > 1 else 1.0 for each in changed]
