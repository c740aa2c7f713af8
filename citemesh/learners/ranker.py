"""One boosted-tree classifier over (document, candidate) rows, shared by all headings."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from citemesh.learners.boosted_trees import Trees, lightgbm
from citemesh.runtime.resources import count_cores

_PLENTY_ROWS = 50_000
_EASY_SHARE = 0.45
_ROWS_PER_THREAD = 20_000  # With fewer, threads mostly wait for each other.


class RankerSettings(NamedTuple):
    trees: int
    leaves: int
    learning_rate: float


class Ranker:
    def __init__(self, text: str) -> None:
        self.text = text
        self._trees = Trees(text)
        self.inputs = text.partition("\nfeature_names=")[2].partition("\n")[0].split()

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Ranker, (self.text,)

    @classmethod
    def fit(
        cls,
        signals: pl.DataFrame,
        rows: NDArray[np.integer],
        is_right: NDArray[np.bool_],
        settings: RankerSettings,
    ) -> Ranker:
        """Learn from the `rows` of the signals, given whether each of those is right.

        A column `first_score` is no input. It tells which wrong rows are easy, to be thinned.
        """
        weights = None
        if "first_score" in signals.columns:
            first_scores, signals = (
                signals["first_score"].to_numpy()[rows],
                signals.drop("first_score"),
            )
            if len(rows) > _PLENTY_ROWS:
                # Just under the cut-off, which is lower where right rows are hard to tell.
                easy_below = _EASY_SHARE * first_scores[is_right].mean()
                chances = np.where(is_right, 1, np.minimum(first_scores / easy_below, 1))
                is_kept = np.random.default_rng(0).random(len(chances)) < chances
                rows, is_right = rows[is_kept], is_right[is_kept]
                weights = 1 / chances[is_kept]  # So that the scores stay probabilities.
        parameters = {
            "objective": "binary",
            "num_leaves": settings.leaves,
            "learning_rate": settings.learning_rate,
            "min_data_in_leaf": int(np.clip(len(rows) // 500, 2, 100)),
            "lambda_l2": 10.0,
            "feature_fraction": 0.3,
            "max_bin": 63,
            "bin_construct_sample_cnt": 50_000,
            "feature_pre_filter": False,
            "num_threads": min(count_cores(), 1 + len(rows) // _ROWS_PER_THREAD),
            "deterministic": True,
            "force_col_wise": True,
            "verbosity": -1,
        }
        examples = lightgbm().Dataset(
            _matrix(signals[rows].to_arrow()),
            is_right,
            weight=weights,
            feature_name=signals.columns,
        )
        text = lightgbm().train(parameters, examples, settings.trees).model_to_string()
        return cls(re.sub(r"\[num_threads: \d+\]\n", "", text))  # The same on any machine.

    def gains(self) -> dict[str, float]:
        """By how much the splits on each input lowered the loss."""
        gains = lightgbm().Booster(model_str=self.text).feature_importance("gain")
        return dict(zip(self.inputs, gains, strict=True))

    def score(self, signals: pa.Table) -> NDArray[np.float32]:
        """The probability that each row's heading is right."""
        if not len(signals):
            return np.empty(0, np.float32)
        matrix = _matrix(signals.select(self.inputs))
        # Waking a thread takes longer than scoring one text.
        threads = min(count_cores(), 1 + len(matrix) // 2000)
        return self._trees.probabilities(matrix, threads)


def _matrix(signals: pa.Table) -> NDArray[np.float32]:
    """With NaN for null. It lies column by column, as the table does."""
    matrix = np.empty(signals.shape, np.float32, order="F")
    for number, column in enumerate(signals.columns):
        matrix[:, number] = column.cast(pa.float32(), safe=False).to_numpy()
    return matrix
