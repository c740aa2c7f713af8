"""Dual coordinate descent for many linear SVMs at once (Hsieh et al., ICML 2008).

The loss is the squared hinge, and the bias is regularised, both as in liblinear. Weights are laid
out feature by lane, so that each inner loop is a few vector instructions. Numba vectorises them
only with unsigned indices and a width that it reads at run time.
"""

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.uint32]

compiled = numba.njit(nogil=True, fastmath=True, cache=True, error_model="numpy")
_inlined = numba.njit(inline="always")


@_inlined
def score_row(
    starts: Indices, columns: Indices, values: Floats, row: int, weights: Floats, scores: Floats
) -> np.float32:
    """Fill `scores` with the row's score in each lane. Returns the row's squared length."""
    width = np.uint32(weights.shape[1])
    squares = np.float32(0)
    scores[:] = weights[-1]
    for cell in range(starts[row], starts[row + 1]):
        column, value = columns[cell], values[cell]
        squares += value * value
        for lane in range(width):
            scores[lane] += value * weights[column, lane]
    return squares


@_inlined
def add_row(
    starts: Indices, columns: Indices, values: Floats, row: int, weights: Floats, steps: Floats
) -> None:
    """Add the row, times each lane's step, to the weights."""
    width = np.uint32(weights.shape[1])
    for cell in range(starts[row], starts[row + 1]):
        column, value = columns[cell], values[cell]
        for lane in range(width):
            weights[column, lane] += value * steps[lane]


@compiled
def fit_lanes(
    starts: Indices,
    columns: Indices,
    values: Floats,
    targets: NDArray[np.int8],
    schedule: Indices,
    cost: float,
    bias_scale: float,
    weights: Floats,
) -> None:
    """Fit `weights` in place. Their last row is the bias, and each is drawn to where it starts.

    `targets` is rows by lanes: 1, -1, or 0 where a lane must not learn from the row.
    `schedule` lists the rows to visit, pass after pass.
    """
    width = np.uint32(weights.shape[1])
    bias = weights[-1]
    alphas = np.zeros(targets.shape, np.float32)
    steps = np.zeros(width, np.float32)
    ridge, bias_step = np.float32(0.5 / cost), np.float32(bias_scale**2)
    for row in schedule:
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
def score_lanes(
    starts: Indices, columns: Indices, values: Floats, rows: Indices, weights: Floats, floor: float
) -> Floats:
    """Zero the weights below `floor`, then score these rows in every lane."""
    width = np.uint32(weights.shape[1])
    for column in range(np.uint32(len(weights) - 1)):
        for lane in range(width):
            weight = weights[column, lane]
            weights[column, lane] = weight if abs(weight) >= np.float32(floor) else np.float32(0)
    scores = np.zeros((len(rows), width), np.float32)
    sums = np.zeros(width, np.float32)
    for index, row in enumerate(rows):
        score_row(starts, columns, values, row, weights, sums)
        scores[index] = sums
    return scores


@compiled
def gather_rows(
    starts: Indices, columns: Indices, values: Floats, rows: Indices, count_columns: int
) -> tuple[Indices, Indices, Floats, Indices]:
    """Copy some rows, numbering only the columns that they use. Returns those columns last."""
    new_starts = np.zeros(len(rows) + 1, np.uint32)
    numbers = np.zeros(count_columns, np.uint32)
    for index, row in enumerate(rows):
        new_starts[index + 1] = new_starts[index] + starts[row + 1] - starts[row]
        for cell in range(starts[row], starts[row + 1]):
            numbers[columns[cell]] = 1
    used = np.flatnonzero(numbers).astype(np.uint32)
    for index, column in enumerate(used):
        numbers[column] = index
    new_columns = np.empty(new_starts[-1], np.uint32)
    new_values = np.empty(new_starts[-1], np.float32)
    new_cell = 0
    for row in rows:
        for cell in range(starts[row], starts[row + 1]):
            new_columns[new_cell], new_values[new_cell] = numbers[columns[cell]], values[cell]
            new_cell += 1
    return new_starts, new_columns, new_values, used
