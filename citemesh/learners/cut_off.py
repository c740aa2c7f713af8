"""Choosing the score above which a heading is suggested."""

import numpy as np
from numpy.typing import NDArray


def best_cut_off(
    scores: NDArray[np.float32], is_right: NDArray[np.bool_], count_gold: int
) -> float:
    """Among the cut-offs whose micro-F is all but the best, the nearest to where theory puts it.

    The measured peak is flat and noisy. For true probabilities it lies at half of the best F,
    and on texts unlike the training set a little lower.
    """
    if not is_right.any():
        return 0.5
    order = np.argsort(-scores, kind="stable")
    ordered = scores[order]
    f_scores = 2 * np.cumsum(is_right[order]) / (np.arange(1, len(order) + 1) + count_gold)
    # A cut-off cannot part equal scores, and lies halfway to the next lower one.
    below = np.append(ordered[1:], 0)
    f_scores[:-1][ordered[:-1] == below[:-1]] = 0
    good = ((ordered + below) / 2)[f_scores >= f_scores.max() - 0.004]
    return float(good[np.abs(good - 0.48 * f_scores.max()).argmin()])
