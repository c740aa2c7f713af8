"""The paper's learners, or their stand-ins. Each decides every class on its own."""

import warnings
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import LinearSVC

from citemesh.runtime.tasks import run_tasks

Flags = NDArray[np.bool_]

_NEIGHBOURS, _VOTES = 10, 4
_MODELS = {
    "svm": partial(LinearSVC, dual=True, random_state=0),
    # Rows have unit length, so a pseudo-count of one would drown the data.
    "naive bayes": partial(MultinomialNB, alpha=0.01),
}


def predict_parts(
    learner: str, vectors: sparse.csr_array, gold: Flags, splits: list[tuple[Flags, Flags]]
) -> Flags:
    """Each split names the rows to learn from and the rows to predict. Other rows stay false."""
    tasks = ((vectors[train], gold[train], vectors[test]) for train, test in splits)
    predicted = np.zeros_like(gold)
    results = run_tasks(partial(_predict, learner), tasks, kind="python")
    for (_, test), result in zip(splits, results, strict=True):
        predicted[test] = result
    return predicted


def _predict(learner: str, task: tuple[sparse.csr_array, Flags, sparse.csr_array]) -> Flags:
    known, gold, unknown = task
    predicted = np.zeros((unknown.shape[0], gold.shape[1]), bool)
    if learner == "majority":
        predicted[:, gold.sum(axis=0).argmax()] = True
    elif learner == "neighbours":
        index = NearestNeighbors(n_neighbors=_NEIGHBOURS, metric="cosine").fit(known)
        predicted = gold[index.kneighbors(unknown, return_distance=False)].sum(axis=1) >= _VOTES
    else:
        known = known.astype(np.float64)
        for column, labels in enumerate(gold.T):
            if labels.all() or not labels.any():
                predicted[:, column] = labels[0]
                continue
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                predicted[:, column] = _MODELS[learner]().fit(known, labels).predict(unknown)
    return predicted
