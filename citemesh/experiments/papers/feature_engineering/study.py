"""Measuring each set-up once, on the records that can support it."""

import contextlib
from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from citemesh.experiments.cells import Unsupported
from citemesh.experiments.papers.feature_engineering import design
from citemesh.experiments.papers.feature_engineering.design import ALL, AUTHORED, WITH_MTI, Labels
from citemesh.experiments.papers.feature_engineering.folds import Blocks, Fold, Trial, by_family
from citemesh.experiments.running import Run
from citemesh.per_heading.fitting import identities
from citemesh.per_heading.headings import assignments, choose_headings
from citemesh.per_heading.settings import LearnerSettings
from citemesh.runtime.errors import InputError, WarehouseError
from citemesh.runtime.tasks import run_tasks
from citemesh.scoring.measures import SCORES, macro_f, micro
from citemesh.scoring.significance import LEVEL, randomisation_test
from citemesh.store.selection import DocIds, select_documents

MIN_RECORDS = 60
CROSS_VALIDATED_BELOW = 2000
_NEARLY_ALL = 0.9
_third = pl.col("text_key") % 3  # Duplicate texts share it.

Counts = pl.DataFrame  # descriptor_ui, count_gold, count_suggested, count_right


class Result(NamedTuple):
    """Over the headings that some test document carries."""

    counts: Counts
    seconds: float

    @property
    def by_heading(self) -> NDArray[np.float64]:
        """Precision and recall."""
        return self.counts.select(**SCORES).drop("f").to_numpy()

    @property
    def macro(self) -> tuple[float, float, float]:
        """Precision, recall and their harmonic mean: the paper's figures."""
        precision, recall = self.by_heading.mean(axis=0)
        return float(precision), float(recall), float(macro_f(self.by_heading))

    @property
    def f(self) -> float:
        return self.macro[2]

    @property
    def heading_f(self) -> pl.Series:
        return self.counts.select(**SCORES)["f"]

    @property
    def micro_f(self) -> float:
        return micro(self.counts)["f"]

    def p_value(self, other: Result) -> float:
        return randomisation_test(self.by_heading, other.by_heading)

    def beats(self, other: Result | str) -> bool:
        return isinstance(other, Result) and self.f > other.f and self.p_value(other) < LEVEL


def _run_all(trials: list[Trial]) -> list[tuple[NDArray[np.bool_], float]]:
    return [trial.run() for trial in trials]


class Study:
    def __init__(self, run: Run) -> None:
        self.run, self.settings = run, run.settings
        chosen = {key: value for key, value in vars(run.settings).items() if key != "top"}
        if min({**chosen, "ada_rounds": chosen["ada_rounds"] + 1}.values()) < 1:
            raise InputError("a setting is below 1; only ada_rounds may be 0, to skip AdaBoost")
        self._learner_settings = LearnerSettings(**chosen)
        self.records = self._records()
        train_ids = self.records[ALL].filter(_third != 0)["doc_id"].to_numpy()
        self.headings = choose_headings(run.warehouse, train_ids, run.settings.top)
        self._folds: dict[str, list[Fold]] = {}
        self.results: dict[tuple[str, str, Labels], Result | str] = {}

    def _records(self) -> dict[str, pl.DataFrame]:
        """Where nearly all records have authors or MTI's output, they need no set of their own."""
        warehouse = self.run.warehouse
        documents = identities(warehouse, select_documents(warehouse, self.run.where, True))

        def having(relation: str, among: pl.DataFrame) -> pl.DataFrame:
            found = warehouse.frame("select distinct doc_id from query_table(?)", [relation])
            members = among.filter(pl.col("doc_id").is_in(found["doc_id"].implode()))
            return among if len(members) >= _NEARLY_ALL * len(among) else members

        with_mti = having("mti_suggestions", documents)
        if len(with_mti) < len(documents) / 2:
            # Kept out of training, they can also judge the best set-up against MTI.
            documents = documents.filter(~pl.col("text_key").is_in(with_mti["text_key"].implode()))
        if documents["text_key"].n_unique() < MIN_RECORDS:
            raise WarehouseError(
                f"the experiment needs {MIN_RECORDS} different labelled texts and found "
                f"{documents['text_key'].n_unique()}; load more, or widen --where"
            )
        return {ALL: documents, AUTHORED: having("authors", documents), WITH_MTI: with_mti}

    def resolved(self, records: str) -> str:
        return ALL if self.records[records].equals(self.records[ALL]) else records

    def folds(self, records: str) -> list[Fold]:
        """A third is tested. Of few records, each third in turn."""
        records = self.resolved(records)
        documents = self.records[records]
        if documents["text_key"].n_unique() < MIN_RECORDS:
            raise Unsupported(f"There are {len(documents)} {records}; {MIN_RECORDS} are needed.")
        if records not in self._folds:
            labels = [
                label
                for wanted, _, each in design.set_ups()
                for label in each
                if self.resolved(wanted) == records
            ]
            is_few = records != ALL and len(documents) < CROSS_VALIDATED_BELOW
            self._folds[records] = [
                Fold(
                    self.run.warehouse,
                    documents.filter(_third != third),
                    documents.filter(_third == third),
                    tuple(dict.fromkeys(labels)),
                    self.headings,
                    self._learner_settings,
                    self.run.progress,
                )
                for third in range(3 if is_few else 1)
            ]
        return self._folds[records]

    def measure_all(self) -> None:
        """Run the cells that no earlier run left, side by side if there is a cluster."""
        keys = dict.fromkeys(
            (self.resolved(records), learner, labels)
            for records, learner, labels in design.set_ups()
        )
        waiting = [key for key in keys if key not in self.run.cells and self._is_supported(*key)]
        outcomes = run_tasks(_run_all, (self._trials(*key) for key in waiting), at_once=1)
        with contextlib.closing(outcomes):
            for done, (records, learner, labels) in enumerate(waiting):
                step = f"{design.LEARNER_TITLES[learner]} on {', '.join(labels)}"
                self.run.progress(step[:60], done / len(waiting))
                measure = partial(self._summed, records, next(outcomes))
                self._cell((records, learner, labels), measure)

    def result(self, learner: str, labels: Labels, records: str = ALL) -> Result | str:
        """The scores of a set-up, or why it has none."""
        key = (self.resolved(records), learner, labels)
        return self._cell(key, lambda: self._summed(records, _run_all(self._trials(*key))))

    def _usable_folds(self, records: str, learner: str, labels: Labels) -> list[Fold]:
        if learner in (design.ADA, design.ADA_OVER) and not self.settings.ada_rounds:
            raise Unsupported("AdaBoost was left out, with ada_rounds=0.")
        return [fold for fold in self.folds(records) if fold.usable(labels)]

    def _is_supported(self, records: str, learner: str, labels: Labels) -> bool:
        with contextlib.suppress(Unsupported):
            return bool(self._usable_folds(records, learner, labels))
        return False

    def _trials(self, records: str, learner: str, labels: Labels) -> list[Trial]:
        folds = self._usable_folds(records, learner, labels)
        return [fold.trial(learner, labels, fold.matrices.test) for fold in folds]

    def _summed(self, records: str, outcomes: list[tuple[NDArray[np.bool_], float]]) -> Counts:
        pairs = zip(self.folds(records), outcomes, strict=True)
        parts = [self._counts(fold.test_ids, *outcome) for fold, outcome in pairs]
        return pl.concat(parts).group_by("descriptor_ui", maintain_order=True).sum()

    def baseline(self, labels: Labels, is_on_mti_records: bool) -> Result | str:
        """Suggestions taken as they are. For `design.BEST`, the SVM trained on all records."""

        def measure() -> Counts:
            fold = self.folds(ALL)[0]
            doc_ids, blocks = self._mti_test if is_on_mti_records else (fold.test_ids, None)
            blocks = blocks or fold.matrices.test
            if labels == design.BEST:
                return self._counts(doc_ids, fold.trial(design.SVM_F, labels, blocks).run()[0])
            if labels == ("mti_headings",):
                return self._counts(doc_ids, self._suggested_by_mti(doc_ids))
            decided = np.zeros((len(doc_ids), len(self.headings)), bool)
            for label in fold.usable(labels):
                names = fold.matrices.space.columns.filter(family=label)["feature"]
                for number, descriptor_ui in enumerate(self.headings["descriptor_ui"]):
                    if (column := names.index_of(descriptor_ui)) is not None:
                        decided[:, number] |= blocks[label][:, [column]].toarray()[:, 0] > 0
            return self._counts(doc_ids, decided)

        return self._cell((WITH_MTI if is_on_mti_records else ALL, "baseline", labels), measure)

    @cached_property
    def _mti_test(self) -> tuple[DocIds, Blocks]:
        self.folds(WITH_MTI)
        fold = self.folds(ALL)[0]
        doc_ids = np.setdiff1d(self.records[WITH_MTI]["doc_id"].to_numpy(), fold.train_ids)
        space = fold.matrices.space
        return doc_ids, by_family(space, space.matrix(self.run.warehouse, doc_ids))

    def _suggested_by_mti(self, doc_ids: DocIds) -> NDArray[np.bool_]:
        suggested = self.run.warehouse.frame("select doc_id, feature from mti_headings")
        return np.column_stack(
            [
                np.isin(doc_ids, suggested.filter(feature=descriptor_ui)["doc_id"].to_numpy())
                for descriptor_ui in self.headings["descriptor_ui"]
            ]
        )

    def family_sizes(self) -> pl.DataFrame:
        def measure() -> pl.DataFrame:
            blocks = self.folds(ALL)[0].matrices.train
            rows = [
                (label, block.shape[1], block.nnz / block.shape[0])
                for label, block in blocks.items()
                if not label.endswith(":tf")
            ]
            return pl.DataFrame(rows, ["family", "features", "per document"], orient="row")

        return self.run.cells.get("family sizes", measure)

    def role_accuracy(self) -> pl.DataFrame:
        """One row, or none where there are too few structured abstracts."""

        def measure() -> pl.DataFrame:
            tables = self.folds(ALL)[0].matrices.space.tables
            return pl.DataFrame(tables.get("role_accuracy", {"accuracy": np.empty(0)}))

        return self.run.cells.get("role accuracy", measure)

    def _cell(self, key: tuple[str, str, Labels], measure: Callable[[], Counts]) -> Result | str:
        def compute() -> pl.DataFrame:
            try:
                counts = measure()
                if not counts["count_gold"].sum():
                    raise Unsupported("No test record carries any of the headings.")
            except Unsupported as reason:
                return pl.DataFrame({"reason": [str(reason)]})
            return counts

        if key not in self.results:
            frame = self.run.cells.get(key, compute)
            self.results[key] = (
                frame["reason"][0]
                if "reason" in frame.columns
                else Result(frame.filter(pl.col("count_gold") > 0), frame["seconds"][0])
            )
        return self.results[key]

    def _counts(self, doc_ids: DocIds, decided: NDArray[np.bool_], seconds: float = 0.0) -> Counts:
        is_assigned = assignments(self.run.warehouse, doc_ids, self.headings)
        return self.headings.select(
            "descriptor_ui",
            count_gold=is_assigned.sum(axis=0),
            count_suggested=decided.sum(axis=0),
            count_right=(is_assigned & decided).sum(axis=0),
            seconds=seconds,
        )
