"""Dual coordinate descent for many linear SVMs at once (Hsieh et al., ICML 2008).

The loss is the squared hinge, and the bias is regularised, both as in liblinear. Weights are laid
out feature by lane, so that each inner loop is a few vector instructions. Their width is a
multiple of `LANES`. Indices are unsigned, or Numba would test each for being negative.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from citemesh.learners.lanes import add_lanes, prefetch
from citemesh.learners.svm import LANES

Floats = NDArray[np.float32]
Indices = NDArray[np.uint32]

_LINE = 16  # Numbers of four bytes in a line of the cache.
_inlined = numba.njit(inline="always")


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    jit = partial(numba.njit, function, nogil=True, fastmath=True, error_model="numpy")
    try:
        return jit(cache=True)
    except RuntimeError:  # No folder is writable, so each process compiles for itself.
        return jit()


@_inlined
def score_row(
    starts: Indices, columns: Indices, values: Floats, row: int, weights: Floats, scores: Floats
) -> np.float32:
    """Fill `scores` with the row's score in each lane. Returns the row's squared length."""
    width, squares = weights.shape[1], np.float32(0)
    for lane in range(np.uint32(width)):
        scores[lane] = weights[-1, lane]
    for cell in range(starts[row], starts[row + 1]):
        squares += values[cell] * values[cell]
        prefetch(weights, columns[cell] * width)
        prefetch(weights, columns[cell] * width + _LINE)
    for lane in range(0, width, LANES):
        for cell in range(starts[row], starts[row + 1]):
            add_lanes(scores, lane, values[cell], weights, columns[cell] * width + lane)
    return squares


@_inlined
def add_row(
    starts: Indices, columns: Indices, values: Floats, row: int, weights: Floats, steps: Floats
) -> None:
    """Add the row, times each lane's step, to the weights."""
    width = weights.shape[1]
    for lane in range(0, width, LANES):
        for cell in range(starts[row], starts[row + 1]):
            add_lanes(weights, columns[cell] * width + lane, values[cell], steps, lane)


@_inlined
def _prefetch_rows(
    starts: Indices, columns: Indices, values: Floats, rows: Indices, place: int
) -> None:
    """Those that come soon after `rows[place]`. They lie anywhere in memory."""
    if place + 6 < len(rows):
        prefetch(starts, rows[place + 6])
        for cell in range(starts[rows[place + 2]], starts[rows[place + 2] + 1], _LINE):
            prefetch(columns, cell)
            prefetch(values, cell)


@compiled
def fit_lanes(
    starts: Indices,
    columns: Indices,
    values: Floats,
    left_out: Floats,
    targets: NDArray[np.int8],
    schedule: Indices,
    cost: float,
    bias_scale: float,
    weights: Floats,
) -> None:
    """Fit `weights` in place. Their last row is the bias, and each is drawn to where it starts.

    `targets` is rows by lanes: 1, -1, or 0 where a lane must not learn from the row.
    `left_out` is each row's squared length in features of its own, which need no stored weight.
    `schedule` lists the rows to visit, pass after pass.
    """
    width = np.uint32(weights.shape[1])
    bias = weights[-1]
    alphas = np.zeros(targets.shape, np.float32)
    steps = np.zeros(width, np.float32)
    bias_step = np.float32(bias_scale**2)
    for place, row in enumerate(schedule):
        _prefetch_rows(starts, columns, values, schedule, place)
        soon = np.int64(schedule[min(place + 2, len(schedule) - 1)]) * width
        prefetch(targets, soon)
        prefetch(alphas, soon)
        prefetch(alphas, soon + _LINE)
        ridge = np.float32(0.5 / cost) + left_out[row]
        curvature = bias_step + ridge + score_row(starts, columns, values, row, weights, steps)
        change = np.float32(0)
        for lane in range(width):
            target, alpha = np.float32(targets[row, lane]), alphas[row, lane]
            gradient = target * steps[lane] - np.float32(1) + ridge * alpha
            alphas[row, lane] = max(alpha - gradient / curvature, np.float32(0))
            steps[lane] = (alphas[row, lane] - alpha) * target
            bias[lane] += bias_step * steps[lane]
            change += abs(steps[lane])
        if change > 0:
            add_row(starts, columns, values, row, weights, steps)


@compiled
def lane_means(weights: Floats, count_labels: int, count_lanes: int) -> Floats:
    """Labels by features: the mean of each label's lanes."""
    means = np.empty((count_labels, len(weights)), np.float32)
    for column in range(len(weights)):
        for label in range(len(means)):
            total = np.float32(0)
            for lane in range(np.uint32(count_lanes)):
                total += weights[column, np.uint32(label * count_lanes) + lane]
            means[label, column] = total / count_lanes
    return means


@compiled
def score_lanes(
    starts: Indices,
    columns: Indices,
    values: Floats,
    rows: Indices,
    weights: Floats,
    floors: Floats,
) -> Floats:
    """Zero the weights below their lane's floor, then score these rows in every lane."""
    width = np.uint32(weights.shape[1])
    for column in range(np.uint32(len(weights) - 1)):
        for lane in range(width):
            weight = weights[column, lane]
            weights[column, lane] = weight if abs(weight) >= floors[lane] else np.float32(0)
    scores = np.zeros((len(rows), width), np.float32)
    for index, row in enumerate(rows):
        score_row(starts, columns, values, row, weights, scores[index])
    return scores


@compiled
def gather_rows(
    starts: Indices,
    columns: Indices,
    values: Floats,
    rows: Indices,
    votes: NDArray[np.uint8],
    count_columns: int,
) -> tuple[Indices, Indices, Floats, Floats, Indices]:
    """Copy some rows, with only the columns to which they give two `votes` or more.

    Also returns each row's squared length in the other columns, and the columns kept.
    """
    tally, count_cells = np.zeros(count_columns, np.uint8), np.int64(0)
    for index, row in enumerate(rows):
        _prefetch_rows(starts, columns, values, rows, index)
        count_cells += np.int64(starts[row + 1] - starts[row])
        if votes[index]:
            for cell in range(starts[row], starts[row + 1]):
                tally[columns[cell]] = min(tally[columns[cell]] + votes[index], 2)
    used = np.flatnonzero(tally == 2).astype(np.uint32)
    numbers = np.empty(count_columns, np.uint32)
    for index, column in enumerate(used):
        numbers[column] = index
    new_starts, left_out = np.zeros(len(rows) + 1, np.uint32), np.zeros(len(rows), np.float32)
    new_columns, new_values = np.empty(count_cells, np.uint32), np.empty(count_cells, np.float32)
    new_cell = 0
    for index, row in enumerate(rows):
        squares = np.float32(0)
        for cell in range(starts[row], starts[row + 1]):
            # Written first and kept or not, since the processor could not foresee a branch.
            new_columns[new_cell], new_values[new_cell] = columns[cell], values[cell]
            is_kept = tally[columns[cell]] >> 1
            new_cell += is_kept
            squares += np.float32(1 - is_kept) * values[cell] * values[cell]
        new_starts[index + 1], left_out[index] = new_cell, squares
    for cell in range(new_cell):
        new_columns[cell] = numbers[new_columns[cell]]
    return new_starts, new_columns, new_values, left_out, used
