"""Training and test documents with their matrices, each built once."""

import time
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from citemesh.experiments.cells import Unsupported
from citemesh.experiments.papers.feature_engineering.design import EVERYTHING, Labels
from citemesh.features.errors import FeatureError
from citemesh.features.families import Family
from citemesh.features.matrices import check_size
from citemesh.features.sealing import sealed_for
from citemesh.features.space import FeatureSpace
from citemesh.features.values import build_family
from citemesh.per_heading.fitting import fit_classifiers
from citemesh.per_heading.headings import assignments
from citemesh.per_heading.problem import Problem
from citemesh.per_heading.settings import LearnerSettings
from citemesh.runtime.progress import Progress
from citemesh.store.database import Database

type Blocks = dict[str, sparse.csr_array]  # A matrix for each family's label.


class Matrices(NamedTuple):
    space: FeatureSpace
    train: Blocks
    test: Blocks
    faults: dict[str, str]  # Why a family has no block.


class Trial(NamedTuple):
    """One training and its test. It needs no warehouse, so any worker can run it."""

    learner: str
    problem: Problem
    tested: sparse.csr_array

    def run(self) -> tuple[NDArray[np.bool_], float]:
        """The decisions for the tested documents, and the seconds that they took."""
        started = time.monotonic()
        decided = fit_classifiers(self.learner, self.problem).margins(self.tested) > 0
        return decided, time.monotonic() - started


class Fold:
    def __init__(
        self,
        warehouse: Database,
        train: pl.DataFrame,
        test: pl.DataFrame,
        labels: Labels,
        headings: pl.DataFrame,
        settings: LearnerSettings,
        progress: Progress,
    ) -> None:
        """`train` and `test` have doc_id, in order, and text_key."""
        self._warehouse, self._labels, self._headings = warehouse, labels, headings
        self._settings, self._progress = settings, progress
        self._text_keys = train["text_key"].to_numpy()
        self.train_ids, self.test_ids = train["doc_id"].to_numpy(), test["doc_id"].to_numpy()

    @cached_property
    def matrices(self) -> Matrices:
        """Columns, roles and neighbours are all learned from the training documents."""
        faults = {}
        with sealed_for(self._warehouse, self.train_ids) as sealed:
            for label in self._labels:
                self._progress(f"Computing {label}")
                try:
                    build_family(sealed, Family.of(label))
                except FeatureError as error:
                    faults[label] = f"{str(error)[0].upper()}{str(error)[1:]}."
            labels = [label for label in self._labels if label not in faults]
            space, train = FeatureSpace.learn(sealed, labels, self._settings.min_documents)
        blocks = by_family(space, train)
        for label in {*labels} - blocks.keys():
            faults[label] = f"The training records share no feature of {Family.of(label).name}."
        self._progress("Computing the features of the test documents")
        test = space.matrix(self._warehouse, self.test_ids)
        return Matrices(space, blocks, by_family(space, test), faults)

    @cached_property
    def _assigned(self) -> NDArray[np.bool_]:
        return assignments(self._warehouse, self.train_ids, self._headings)

    def usable(self, labels: Labels) -> Labels:
        """A combination with all features takes those that there are. Any other needs each."""
        faults = self.matrices.faults
        optional = EVERYTHING if set(EVERYTHING) < set(labels) else ()
        for label in labels:
            if label in faults and label not in optional:
                raise Unsupported(faults[label])
        return tuple(label for label in labels if label not in faults)

    def trial(self, learner: str, labels: Labels, tested: Blocks) -> Trial:
        labels = self.usable(labels)
        matrix = _joined(self.matrices.train, labels)
        problem = Problem(matrix, self._assigned, self._text_keys, self._settings)
        return Trial(learner, problem, _joined(tested, labels))


def by_family(space: FeatureSpace, matrix: sparse.csr_array) -> Blocks:
    columns = space.family_columns().items()
    return {label: matrix[:, own[0] : own[-1] + 1] for label, own in columns if len(own)}


def _joined(blocks: Blocks, labels: Labels) -> sparse.csr_array:
    check_size(sum(blocks[label].nnz for label in labels))
    return sparse.hstack([blocks[label] for label in labels], format="csr")
