"""AdaBoost and LightGBM, each heading on its own best features."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from citemesh.learners.boosted_trees import lightgbm
from citemesh.per_heading.problem import Problem
from citemesh.runtime.tasks import run_tasks

Ensemble = dict[str, Any]  # `features`, and either `constant` or what the learner made of them.
Fit = Callable[[sparse.csc_array, NDArray[np.bool_]], Ensemble]


@dataclass
class _Ensembles:
    file_name: ClassVar[str] = "trees.json"
    ensembles: list[Ensemble]

    def margins(self, matrix: sparse.csr_array) -> NDArray[np.float32]:
        by_column = matrix.tocsc()
        margins = [
            np.full(matrix.shape[0], ensemble["constant"])
            if "constant" in ensemble
            else self._margin(ensemble, by_column[:, ensemble["features"]])
            for ensemble in self.ensembles
        ]
        return np.column_stack(margins).astype(np.float32)

    def _margin(self, ensemble: Ensemble, matrix: sparse.csc_array) -> np.ndarray:
        raise NotImplementedError

    def write(self, folder: Path) -> None:
        (folder / self.file_name).write_text(json.dumps(self.ensembles), "utf-8")

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(json.loads((folder / cls.file_name).read_text("utf-8")))


class Votes(_Ensembles):
    """AdaBoost's trees as lists, since scikit-learn can save its own only by pickle."""

    def _margin(self, ensemble: Ensemble, matrix: sparse.csc_array) -> np.ndarray:
        values, rows = matrix.toarray(), np.arange(matrix.shape[0])
        total = np.zeros(len(rows))
        for tree in ensemble["trees"]:
            left, right, feature, threshold, vote = (
                np.array(tree[name]) for name in ("left", "right", "feature", "threshold", "vote")
            )
            nodes = np.zeros(len(rows), np.intp)
            for _ in range(tree["depth"]):
                goes_left = values[rows, feature[nodes]] <= threshold[nodes]
                following = np.where(goes_left, left[nodes], right[nodes])
                nodes = np.where(following < 0, nodes, following)
            total += vote[nodes]
        return total


class Boosters(_Ensembles):
    def _margin(self, ensemble: Ensemble, matrix: sparse.csc_array) -> np.ndarray:
        booster = lightgbm().Booster(model_str=ensemble["text"])
        return np.asarray(booster.predict(sparse.csr_matrix(matrix), raw_score=True))


def fit_adaboost(problem: Problem, is_oversampled: bool = False) -> Votes:
    from sklearn.ensemble import AdaBoostClassifier
    from sklearn.tree import DecisionTreeClassifier

    settings = problem.settings
    # Entropy is C4.5's measure of impurity.
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=settings.ada_depth)

    def fit(matrix: sparse.csc_array, is_positive: NDArray[np.bool_]) -> Ensemble:
        # Weighting a document is repeating it. Positives are repeated until as many as negatives.
        repeats = max(1, (~is_positive).sum() / is_positive.sum()) if is_oversampled else 1
        weights = np.where(is_positive, repeats, 1.0)
        boost = AdaBoostClassifier(
            tree, n_estimators=settings.ada_rounds, random_state=settings.seed
        )
        try:
            boost.fit(matrix, is_positive, weights)
        except ValueError as error:
            if "worse than random" not in str(error):
                raise
            return {"constant": -1.0}
        trees = zip(boost.estimators_, boost.estimator_weights_, strict=False)
        return {"trees": [_listed(estimator.tree_, weight) for estimator, weight in trees]}

    return Votes(_fit_each(problem, settings.ada_features, fit))


def fit_oversampled_adaboost(problem: Problem) -> Votes:
    return fit_adaboost(problem, is_oversampled=True)


def fit_lightgbm(problem: Problem) -> Boosters:
    settings = problem.settings
    parameters = {
        "objective": "binary",
        "num_leaves": 15,
        "min_data_in_leaf": 5,
        "lambda_l2": 1.0,
        "max_bin": 63,
        "seed": settings.seed,
        "deterministic": True,
        "force_col_wise": True,
        "feature_pre_filter": False,
        "num_threads": 1,
        "verbose": -1,
    }

    def fit(matrix: sparse.csc_array, is_positive: NDArray[np.bool_]) -> Ensemble:
        # The columns stay nameless: LightGBM refuses names with punctuation.
        examples = lightgbm().Dataset(sparse.csc_matrix(matrix), is_positive.astype(np.int8))
        booster = lightgbm().train(parameters, examples, settings.lightgbm_trees)
        return {"text": booster.model_to_string()}

    return Boosters(_fit_each(problem, settings.lightgbm_features, fit))


def _fit_each(problem: Problem, count_features: int, fit: Fit) -> list[Ensemble]:
    by_column, best = problem.matrix.tocsc(), problem.best_features(count_features)

    def fit_heading(number: int) -> Ensemble:
        is_positive = problem.is_assigned[:, number]
        if is_positive.all() or not is_positive.any():
            return {"constant": 10.0 if is_positive.all() else -10.0}
        return {"features": best[number].tolist(), **fit(by_column[:, best[number]], is_positive)}

    return list(run_tasks(fit_heading, range(len(best))))


def _listed(tree: Any, weight: float) -> dict[str, Any]:
    return {
        "depth": int(tree.max_depth),
        "left": tree.children_left.tolist(),
        "right": tree.children_right.tolist(),
        "feature": tree.feature.clip(0).tolist(),
        "threshold": tree.threshold.tolist(),
        "vote": (weight * (2.0 * tree.value[:, 0].argmax(axis=1) - 1)).tolist(),
    }
