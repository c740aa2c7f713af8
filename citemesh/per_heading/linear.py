"""SVMs, Naive Bayes and plain suggestions: all are one weight per feature and heading."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from citemesh.learners.svm import in_whole_lanes
from citemesh.per_heading.problem import Problem
from citemesh.runtime.errors import InputError
from citemesh.runtime.tasks import run_tasks
from citemesh.scoring.cut_offs import peak_cut_off

Floats = NDArray[np.float32]

_THRESHOLD_FOLDS = 3
_MAX_LANES = 64
_MAX_PASSES = 50
_TOLERANCE = 0.002
_CERTAIN = 10.0  # The margin of a heading that all training documents carry, or none.


@dataclass
class Linear:
    weights: sparse.csc_array  # Features by headings.
    biases: Floats

    def margins(self, matrix: sparse.csr_array) -> Floats:
        step = 16  # Dense weights multiply much faster, but only a few headings' fit in memory.
        starts = range(0, len(self.biases), step)
        products = [matrix @ self.weights[:, at : at + step].toarray(order="C") for at in starts]
        return np.hstack(products) + self.biases

    def write(self, folder: Path) -> None:
        sparse.save_npz(folder / "weights.npz", self.weights, compressed=False)
        np.save(folder / "biases.npy", self.biases)

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(sparse.load_npz(folder / "weights.npz"), np.load(folder / "biases.npy"))


def fit_svm(problem: Problem) -> Linear:
    """SVMLight's defaults: hinge loss, and C = 1 / mean(x.x)."""
    return _fit_svms(problem, is_tuned=False)


def fit_svm_for_f(problem: Problem) -> Linear:
    """For SVM-perf: the classes weigh the same, and the threshold has the best F out of fold."""
    return _fit_svms(problem, is_tuned=True)


def fit_naive_bayes(problem: Problem) -> Linear:
    """Multinomial, with add-one smoothing."""
    if problem.matrix.min() < 0:
        raise InputError("Naive Bayes cannot take negative values; choose another --learner")
    columns, overall = [], problem.matrix.sum(axis=0)
    best = problem.best_features(problem.settings.bayes_features)
    for features, is_positive in zip(best, problem.is_assigned.T, strict=True):
        inside = problem.matrix[is_positive].sum(axis=0)[features]
        inside, outside = inside + 1, overall[features] - inside + 1
        odds = np.log(inside / inside.sum()) - np.log(outside / outside.sum())
        columns.append(sparse.csc_array((odds, features, [0, len(odds)]), shape=(len(overall), 1)))
    share = problem.is_assigned.mean(axis=0).clip(1e-9, 1 - 1e-9)
    weights = sparse.hstack(columns, format="csc", dtype=np.float32)
    return Linear(weights, np.log(share / (1 - share)).astype(np.float32))


def fit_as_suggested(problem: Problem) -> Linear:
    """No learning: a heading is assigned where a family has its id as a feature."""
    if problem.namesakes is None or not problem.namesakes.nnz:
        raise InputError(
            "--learner as-suggested needs features that are ids of the chosen headings; "
            "give --features mti_headings, mmi_headings or prc_headings"
        )
    weights = sparse.csc_array(problem.namesakes * 4, dtype=np.float32)
    return Linear(weights, np.full(weights.shape[1], -2, np.float32))


def _fit_svms(problem: Problem, is_tuned: bool) -> Linear:
    """Each heading has a lane that learns from all, and if tuned, one that leaves out each fold."""
    matrix = problem.matrix
    count_rows, count_headings = problem.is_assigned.shape
    cost = count_rows / max(float(np.square(matrix.data, dtype=np.float64).sum()), 1e-9)
    count_lanes = _THRESHOLD_FOLDS + 1 if is_tuned else 1
    folds = problem.folds(_THRESHOLD_FOLDS) + 1
    learns_from = folds[:, None] != np.arange(count_lanes)
    parts = (matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32), matrix.data)

    def fit_block(headings: NDArray[np.intp]) -> Linear:
        from citemesh.learners.hinge_kernel import sweep  # Numba is slow to import.

        is_positive = problem.is_assigned[:, headings]
        share = is_positive.mean(axis=0)
        signed = np.where(is_positive, cost, -cost)
        if is_tuned:
            signed /= 2 * np.where(is_positive, share, 1 - share)
        used = len(headings) * count_lanes
        costs = (signed[:, :, None] * learns_from[:, None, :]).reshape(count_rows, -1)
        costs = in_whole_lanes(np.ascontiguousarray(costs, np.float32))
        alphas = np.zeros_like(costs)
        weights = np.zeros((matrix.shape[1] + 1, costs.shape[1]), np.float32)
        random = np.random.default_rng(problem.settings.seed)
        for _ in range(_MAX_PASSES):
            order = random.permutation(count_rows).astype(np.uint32)
            if sweep(*parts, costs, order, alphas, weights) < _TOLERANCE:
                break
        biases = weights[-1, :used:count_lanes].copy()
        if is_tuned:
            scores = (matrix @ weights[:-1] + weights[-1])[:, :used]
            scores = scores.reshape(count_rows, -1, count_lanes)[np.arange(count_rows), :, folds]
            biases -= [*map(peak_cut_off, scores.T, is_positive.T, strict=False)]
        biases[share == 0], biases[share == 1] = -_CERTAIN, _CERTAIN
        return Linear(sparse.csr_array(weights[:-1, :used:count_lanes]).tocsc(), biases)

    step = _MAX_LANES // count_lanes
    blocks = [
        np.arange(at, min(at + step, count_headings)) for at in range(0, count_headings, step)
    ]
    fitted = list(run_tasks(fit_block, blocks))
    return Linear(
        sparse.hstack([block.weights for block in fitted], format="csc"),
        np.concatenate([block.biases for block in fitted]),
    )
