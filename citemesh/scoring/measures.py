"""Precision, recall and F from counts of headings."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float64]

MEASURES = ("precision", "recall", "f")
COUNTS = ("count_gold", "count_suggested", "count_right")
PAIR = ["doc_id", "descriptor_ui"]


def ratio(part: Any, whole: Any) -> Any:
    """0 out of 0 is 0."""
    return part / (whole + (whole == 0))


def scores(gold: Any, suggested: Any, right: Any) -> dict[str, Any]:
    """The `MEASURES`, from counts that are numbers, arrays or polars expressions."""
    return {
        "precision": ratio(right, suggested),
        "recall": ratio(right, gold),
        "f": ratio(2 * right, gold + suggested),
    }


SCORES = scores(*map(pl.col, COUNTS))  # Of each row of a frame with the `COUNTS`.


def micro(counts: pl.DataFrame) -> dict[str, float]:
    return scores(*counts.select(COUNTS).sum().row(0))


def prefixed(prefix: str, measures: dict[str, Any]) -> dict[str, Any]:
    return {f"{prefix}_{name}": value for name, value in measures.items()}


def macro_f(precision_and_recall: Floats) -> Floats:
    """The harmonic mean of macro precision and macro recall, from (..., headings, 2)."""
    means = precision_and_recall.mean(axis=-2)
    return ratio(2 * means.prod(axis=-1), means.sum(axis=-1))


def tally(gold: pl.DataFrame, suggested: pl.DataFrame, by: str = "doc_id") -> pl.DataFrame:
    """The `COUNTS` for each doc_id or each descriptor_ui, in its order."""
    return (
        gold.select(*PAIR, is_gold=True)
        .unique()
        .join(suggested.select(*PAIR, is_suggested=True).unique(), PAIR, "full", coalesce=True)
        .group_by(by)
        .agg(
            count_gold=pl.col("is_gold").count(),
            count_suggested=pl.col("is_suggested").count(),
            count_right=(pl.col("is_gold") & pl.col("is_suggested")).sum(),
        )
        .cast(dict.fromkeys(COUNTS, pl.Int32))
        .sort(by)
    )


def judge(candidates: pl.DataFrame, gold: pl.DataFrame) -> pl.DataFrame:
    """The candidates, with `is_right`."""
    right = gold.select(*PAIR, is_right=True)
    return candidates.join(right, PAIR, "left", maintain_order="left").with_columns(
        pl.col("is_right").fill_null(False)
    )
