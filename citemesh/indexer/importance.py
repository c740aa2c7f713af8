"""How much a trained model leans on each family and on each signal."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def importance(parts: Mapping[str, Any]) -> dict[str, dict[str, float]]:
    """Shares of 1, the largest first.

    A family's is of the SVMs' weights, each times the sum of its feature's values in the training
    documents. A signal's is of the loss that the second ranker's splits on it saved.
    """
    vectors, vocabulary = parts["training_vectors"][:50_000], parts["vocabulary"]
    sizes = abs(vectors).sum(axis=0) * abs(parts["svm_weights"]).sum(axis=1)
    families = parts["families"]["name"].to_pylist()
    by_family = np.bincount(
        vocabulary["family_no"].to_numpy(), sizes[vocabulary["column_no"].to_numpy()], len(families)
    )
    return {
        "families": _shares(dict(zip(families, by_family, strict=True))),
        "signals": _shares(parts["second_ranker"].gains()),
    }


def _shares(sizes: Mapping[str, float]) -> dict[str, float]:
    total = sum(sizes.values()) or 1
    ordered = sorted(sizes, key=lambda name: -sizes[name])
    return {name: round(float(sizes[name] / total), 4) for name in ordered}
