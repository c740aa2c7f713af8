"""Choosing the score above which a heading is suggested."""

import numpy as np
from numpy.typing import NDArray


def best_cut_off(
    scores: NDArray[np.float32], is_right: NDArray[np.bool_], count_gold: int
) -> float:
    """Among the cut-offs whose micro-F is all but the best, one towards the low end.

    The peak is flat and noisy, and on texts unlike the training set it lies lower.
    """
    if not is_right.any():
        return 0.5
    order = np.argsort(-scores, kind="stable")
    ordered = scores[order]
    f_scores = 2 * np.cumsum(is_right[order]) / (np.arange(1, len(order) + 1) + count_gold)
    # A cut-off cannot part equal scores, and lies halfway to the next lower one.
    below = np.append(ordered[1:], 0)
    f_scores[:-1][ordered[:-1] == below[:-1]] = 0
    good = np.flatnonzero(f_scores >= f_scores.max() - 0.001)
    chosen = good[2 * len(good) // 3]
    return float(ordered[chosen] + below[chosen]) / 2
