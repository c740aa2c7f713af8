"""Dual coordinate descent for many hinge-loss SVMs at once, laid out as in `svm_kernel`."""

import numpy as np

from citemesh.learners.svm_kernel import Floats, Indices, add_row, compiled, score_row


@compiled
def sweep(
    starts: Indices,
    columns: Indices,
    values: Floats,
    costs: Floats,
    order: Indices,
    alphas: Floats,
    weights: Floats,
) -> float:
    """One pass. Returns the largest violation of optimality in any lane, averaged over rows.

    `costs` is rows by lanes: the cost of an error, signed by the class, or 0 to leave a row out.
    The last row of `weights` is the bias.
    """
    width = np.uint32(weights.shape[1])
    bias = weights[-1]
    steps, moved = np.zeros(width, np.float32), np.zeros(width, np.float32)
    for row in order:
        curvature = np.float32(1) + score_row(starts, columns, values, row, weights, steps)
        change = np.float32(0)
        for lane in range(width):
            cost, alpha = costs[row, lane], alphas[row, lane]
            sign = np.float32(1) if cost > 0 else np.float32(-1)
            wanted = alpha - (sign * steps[lane] - np.float32(1)) / curvature
            alphas[row, lane] = min(max(wanted, np.float32(0)), abs(cost))
            steps[lane] = (alphas[row, lane] - alpha) * sign
            bias[lane] += steps[lane]
            moved[lane] += abs(steps[lane]) * curvature
            change += abs(steps[lane])
        if change > 0:
            add_row(starts, columns, values, row, weights, steps)
    return float(moved.max() / len(order))
