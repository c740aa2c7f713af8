"""Whether a difference between two systems is more than chance."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_PAIR = ["doc_id", "descriptor_ui"]


class Difference(NamedTuple):
    """Micro-F of two systems, and a 95% interval for the second's lead."""

    first: float
    second: float
    low: float
    high: float

    @property
    def gain(self) -> float:
        return self.second - self.first


def tally(gold: pl.DataFrame, suggested: pl.DataFrame, by: str) -> pl.DataFrame:
    """count_gold, count_suggested and count_right for each doc_id or each descriptor_ui."""
    return (
        gold.select(*_PAIR, is_gold=True)
        .unique()
        .join(suggested.select(*_PAIR, is_suggested=True).unique(), _PAIR, "full", coalesce=True)
        .group_by(by)
        .agg(
            count_gold=pl.col("is_gold").count(),
            count_suggested=pl.col("is_suggested").count(),
            count_right=(pl.col("is_gold") & pl.col("is_suggested")).sum(),
        )
    )


def paired_bootstrap(
    gold: pl.DataFrame,
    first: pl.DataFrame,
    second: pl.DataFrame,
    doc_ids: NDArray[np.int64] | None = None,
    count_samples: int = 2000,
    seed: int = 0,
) -> Difference:
    """Resample documents, the same ones for both systems.

    Each frame has doc_id and descriptor_ui. The documents are `doc_ids`, or else those of `gold`.
    """
    chosen = gold["doc_id"] if doc_ids is None else pl.Series("doc_id", doc_ids)
    documents = chosen.unique().sort().to_frame()
    counts = np.hstack(
        [
            documents.join(tally(gold, side, "doc_id"), "doc_id", "left", maintain_order="left")
            .fill_null(0)
            .select(2 * pl.col("count_right"), pl.col("count_gold") + pl.col("count_suggested"))
            .to_numpy()
            for side in (first, second)
        ]
    ).astype(np.float64)

    def f_scores(sums: Floats) -> Floats:
        return sums[..., ::2] / np.maximum(sums[..., 1::2], 1)

    random, size = np.random.default_rng(seed), len(counts)
    sums = np.array(
        [
            np.bincount(random.integers(size, size=size), minlength=size) @ counts
            for _ in range(count_samples)
        ]
    )
    low, high = np.quantile(np.diff(f_scores(sums)), [0.025, 0.975])
    return Difference(*map(float, (*f_scores(counts.sum(axis=0)), low, high)))


def macro_f(precision_and_recall: Floats) -> Floats:
    """The harmonic mean of macro precision and macro recall, from (..., headings, 2)."""
    means = precision_and_recall.mean(axis=-2)
    return 2 * means.prod(axis=-1) / np.maximum(means.sum(axis=-1), 1e-12)


def randomisation_test(
    first: Floats, second: Floats, count_trials: int = 10_000, seed: int = 0
) -> float:
    """Two-sided p for the difference in `macro_f`, swapping the systems heading by heading."""
    swaps = np.random.default_rng(seed).random((count_trials, len(first), 1)) < 0.5
    gaps = macro_f(np.where(swaps, first, second)) - macro_f(np.where(swaps, second, first))
    observed = abs(macro_f(second) - macro_f(first))
    return float((np.sum(np.abs(gaps) >= observed - 1e-12) + 1) / (count_trials + 1))
