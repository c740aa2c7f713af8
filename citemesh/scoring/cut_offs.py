"""Choosing the score above which a heading is suggested."""

import numpy as np
from numpy.typing import NDArray

from citemesh.scoring.measures import Floats, scores

Values = NDArray[np.float32]
Flags = NDArray[np.bool_]


def best_cut_off(probabilities: Values, is_right: Flags, count_gold: int) -> float:
    """Among the cut-offs whose micro-F is all but the best, the nearest to where theory puts it.

    The measured peak is flat and noisy. For true probabilities it lies at half of the best F,
    and on texts unlike the training set a little lower.
    """
    if not is_right.any():
        return 0.5
    cut_offs, f_scores = _f_by_cut_off(probabilities, is_right, count_gold, floor=0.0)
    good = cut_offs[f_scores >= f_scores.max() - 0.004]
    return float(good[np.abs(good - 0.48 * f_scores.max()).argmin()])


def peak_cut_off(margins: Values, is_right: Flags) -> float:
    """The cut-off with the best F, for scores on any scale."""
    cut_offs, f_scores = _f_by_cut_off(margins, is_right, int(is_right.sum()), margins.min() - 1)
    return float(cut_offs[f_scores.argmax()])


def _f_by_cut_off(
    values: Values, is_right: Flags, count_gold: int, floor: float | np.float32
) -> tuple[Floats, Floats]:
    """A cut-off lies halfway to the next lower score, or to `floor`. None parts equal scores."""
    order = np.argsort(-values, kind="stable")
    ordered = values[order]
    below = np.append(ordered[1:], floor)
    f_scores = scores(count_gold, np.arange(1, len(order) + 1), np.cumsum(is_right[order]))["f"]
    parts = np.append(ordered[:-1] > below[:-1], True)
    return ((ordered + below) / 2)[parts], f_scores[parts]
