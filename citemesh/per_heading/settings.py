"""The learners that `train --learner` offers, and their settings."""

from dataclasses import dataclass

LEARNERS = {
    "svm": "citemesh.per_heading.linear:fit_svm",
    "svm-f": "citemesh.per_heading.linear:fit_svm_for_f",
    "adaboost": "citemesh.per_heading.trees:fit_adaboost",
    "adaboost-oversampled": "citemesh.per_heading.trees:fit_oversampled_adaboost",
    "lightgbm": "citemesh.per_heading.trees:fit_lightgbm",
    "naive-bayes": "citemesh.per_heading.linear:fit_naive_bayes",
    "as-suggested": "citemesh.per_heading.linear:fit_as_suggested",
}
MAX_HEADINGS = 1000


@dataclass(frozen=True)
class LearnerSettings:
    min_documents: int = 2  # A feature of fewer training documents is dropped.
    ada_rounds: int = 30
    ada_depth: int = 3
    # The SVMs see every feature. The others see each heading's best, by chi-squared.
    ada_features: int = 200
    lightgbm_features: int = 1000
    bayes_features: int = 1000
    lightgbm_trees: int = 100
    seed: int = 0
