"""One system on one corpus: cross-validated on the development set, or tried on the rest."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from citemesh.experiments.cells import Unsupported
from citemesh.experiments.papers.citation_contexts.classifiers import predict_parts
from citemesh.experiments.papers.citation_contexts.corpus import Corpus
from citemesh.experiments.papers.citation_contexts.features import Features, Representation
from citemesh.experiments.papers.citation_contexts.scores import Outcome
from citemesh.experiments.running import Run
from citemesh.store import sql_files

MIN_DOCUMENTS = 20  # In each of the development and held-out sets.
MTI_COVERAGE = 0.95


class System(NamedTuple):
    learner: str = "svm"
    representation: Representation = Representation()


class Trials:
    def __init__(self, run: Run, corpus: Corpus, features: Features) -> None:
        self._run, self.corpus, self._features = run, corpus, features

    def outcome(self, system: System, is_held_out: bool = False) -> Outcome:
        corpus = self.corpus
        if min(corpus.is_held_out.sum(), (~corpus.is_held_out).sum()) < MIN_DOCUMENTS:
            raise Unsupported(
                f"there are {len(corpus.doc_ids):,} labelled {corpus.name}, and both sides of the "
                f"split need {MIN_DOCUMENTS}."
            )
        scored = corpus.is_held_out == is_held_out
        if system.learner == "mti":
            scored = self._covered_by_mti(scored)
            predicted = corpus.assigned(self._mti)
        else:
            key = (corpus.name, system, is_held_out)
            predicted = self._run.cells.get(key, lambda: self._fit(system, is_held_out)).to_numpy()
        return Outcome(corpus.gold[scored], predicted[scored], corpus.folds[scored])

    def _fit(self, system: System, is_held_out: bool) -> pl.DataFrame:
        development, folds = ~self.corpus.is_held_out, self.corpus.folds
        tests = (
            [~development]
            if is_held_out
            else [development & (folds == fold) for fold in np.unique(folds[development])]
        )
        splits = [(development & ~test, test) for test in tests]
        if min(train.sum() for train, _ in splits) < MIN_DOCUMENTS / 2:
            raise Unsupported(f"most of the {self.corpus.name} have the same text.")
        vectors = self._features.matrix(system.representation)
        predicted = predict_parts(system.learner, vectors, self.corpus.gold, splits)
        return pl.DataFrame(predicted, self.corpus.classes["descriptor_ui"].to_list(), orient="row")

    @cached_property
    def _mti(self) -> pl.DataFrame:
        query = sql_files.model("inputs")["mti_suggestions"]
        return self._run.warehouse.frame(query, selected_documents=self.corpus.doc_ids)

    def _covered_by_mti(self, scored: np.ndarray) -> np.ndarray:
        covered = scored & np.isin(self.corpus.doc_ids, self._mti["doc_id"].to_numpy())
        if covered.sum() < MTI_COVERAGE * scored.sum():
            raise Unsupported(
                f"MTI's output covers {covered.sum():,} of these {scored.sum():,} documents; "
                f"ingest it for at least {MTI_COVERAGE:.0%}."
            )
        return covered
