"""One boosted-tree classifier over (document, candidate) rows, shared by all headings."""

import os
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citemesh.errors import ModelError
from citemesh.parallel import count_cores

# Spinning threads make LightGBM many times slower whenever another program uses a core.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
try:
    import lightgbm
except OSError as error:
    raise ModelError(
        "LightGBM cannot find OpenMP; run `brew install libomp` on macOS "
        "or `apt-get install libgomp1` on Debian"
    ) from error


class RankerSettings(NamedTuple):
    trees: int
    leaves: int
    learning_rate: float


class Ranker:
    def __init__(self, text: str) -> None:
        self.text = text
        self._booster = lightgbm.Booster(model_str=text)

    @classmethod
    def fit(
        cls, signals: pl.DataFrame, is_right: NDArray[np.bool_], settings: RankerSettings
    ) -> "Ranker":
        parameters = {
            "objective": "binary",
            "num_leaves": settings.leaves,
            "learning_rate": settings.learning_rate,
            "min_data_in_leaf": int(np.clip(len(signals) // 500, 2, 100)),
            "lambda_l2": 10.0,
            "feature_fraction": 0.3,
            "max_bin": 63,
            "bin_construct_sample_cnt": 50_000,
            "feature_pre_filter": False,
            "num_threads": count_cores(),
            "deterministic": True,
            "force_col_wise": True,
            "verbosity": -1,
        }
        rows = lightgbm.Dataset(_matrix(signals), is_right, feature_name=signals.columns)
        return cls(lightgbm.train(parameters, rows, settings.trees).model_to_string())

    def score(self, signals: pl.DataFrame) -> NDArray[np.float32]:
        """The probability that each row's heading is right."""
        if signals.is_empty():
            return np.empty(0, np.float32)
        matrix = _matrix(signals.select(self._booster.feature_name()))
        # Waking a thread takes longer than scoring one text.
        threads = min(count_cores(), 1 + len(matrix) // 2000)
        return np.asarray(self._booster.predict(matrix, num_threads=threads), np.float32)


def _matrix(signals: pl.DataFrame) -> NDArray[np.float32]:
    return signals.cast(pl.Float32).to_numpy(order="c")
