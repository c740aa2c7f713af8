"""The paper's section 7: how well each system classifies."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import polars as pl

from citemesh.experiments.cells import Unsupported
from citemesh.experiments.papers.citation_contexts import published
from citemesh.experiments.papers.citation_contexts.features import Contexts, Representation
from citemesh.experiments.papers.citation_contexts.scores import scores
from citemesh.experiments.papers.citation_contexts.trials import System, Trials
from citemesh.scoring.significance import LEVEL, wilcoxon
from citemesh.writers.report import Cell, Figure, Listing, Table


def _svm(**choices: Any) -> System:
    return System("svm", Representation(**choices))


def _best(**changes: Any) -> System:
    """The paper's best run. It is taken as published, not chosen again on this corpus."""
    choices = {"expansion": "joint", "relations": ("synonym",), "weighting": "both"}
    return _svm(with_citations=True, **choices | changes)


BASELINE, CITATIONS, BEST = _svm(), _svm(with_citations=True), _best()
RANDOM_CITATIONS = _svm(with_citations=True, contexts=Contexts(is_random=True))

_NEIGHBOURS, _MTI = System("neighbours"), System("mti")
_MEASURES = ("P", "R", "F")
_EXPANSIONS = {"Thesaurus": "thesaurus", "Single dictionary": "single", "Joint dictionary": "joint"}
_RELATIONS = {"syn": ("synonym",), "hyp": ("hypernym",), "syn & hyp": ("synonym", "hypernym")}
_AGAINST_BASELINE = (
    "Ten-fold cross-validation on the development set. A score marked ‡ is better than the "
    f"baseline's, and one marked ↓ worse (Wilcoxon test, p ≤ {LEVEL}). Any other is undecided."
)
_TESTS = {
    **dict.fromkeys(("table", "system", "compared_with"), pl.String),
    "gain_in_F": pl.Float64,
    **{f"p-value_for_{measure}": pl.Float64 for measure in ("precision", "recall", "F")},
}


class ScoreTables:
    def __init__(self, trials: Trials) -> None:
        self._trials = trials
        self._tests: list[tuple[Any, ...]] = []

    def table_5(self, name: str, title: str, note: str) -> Table:
        learners = [("majority", True), ("neighbours", True), ("mti", True)]
        learners += [(learner, on) for learner in ("naive bayes", "svm") for on in (False, True)]
        cells = []
        for side, text in enumerate(("Full text", "Abstract")):
            contexts = Contexts(text.split()[0].lower())
            for row, (learner, on) in zip(published.TABLE_5, learners, strict=True):
                system = System(learner, Representation(contexts, is_filtered=on))
                reason = ""
                if text == "Full text" and learner == "mti":
                    reason = "the warehouse keeps one MTI output per article, shown under Abstract."
                elif text == "Full text" and not self._trials.corpus.count_bodies:
                    reason = "none of these documents has a body; ingest their JATS files."
                found = self._row(name, row, system, published.TABLE_5[row][side], reason=reason)
                cells += [cell._replace(column=f"{text} {cell.column}") for cell in found]
        return Table(name, title, cells, "System", note)

    def table_6(self) -> Table:
        systems = {"Citations": CITATIONS} | _expanded("", False)
        systems["Citations, vectors normalised first"] = _svm(
            with_citations=True, combining="normalised"
        )
        systems["Random citations (control)"] = RANDOM_CITATIONS
        return self._table(6, "Enriching the documents", systems, published.TABLE_6)

    def table_7(self) -> Table:
        systems = _expanded("Citations + ", True)
        return self._table(7, "Citations with an expansion", systems, published.TABLE_7)

    def table_8(self) -> Table:
        weighted = [_best(weighting=kind) for kind in ("none", "distance", "section", "both")]
        return self._table(
            8,
            "Weighting by section and distance",
            dict(zip(published.TABLE_8, weighted, strict=True)),
            published.TABLE_8,
            {"‡": ("Baseline", BASELINE), "*": ("No weighting", weighted[0])},
            f"Below the baseline, each row is Citations + Joint dictionary (syn). "
            f"{_AGAINST_BASELINE} A score marked * is better than that with no weighting.",
        )

    def table_9(self) -> Table:
        windows = [_best(contexts=Contexts(window_words=words)) for words in (0, 70, 50, 30, 10)]
        return self._table(
            9,
            "The window",
            dict(zip(published.TABLE_9, windows, strict=True)),
            published.TABLE_9,
            note="Below the baseline, each row is Citations + Joint dictionary (syn), weighted by "
            f"section and distance. {_AGAINST_BASELINE}",
        )

    def table_10(self) -> Table:
        systems = (_NEIGHBOURS, _MTI, BASELINE, CITATIONS, BEST)
        return self._table(
            10,
            "The held-out documents",
            dict(zip(published.TABLE_10, systems, strict=True)),
            published.TABLE_10,
            {"‡": ("Nearest neighbours", _NEIGHBOURS), "*": ("SVM, citations", CITATIONS)},
            "Trained on the whole development set. A score marked ‡ is better than that of nearest "
            "neighbours, and one marked ↓ worse. One marked * is better than that of “SVM, "
            f"citations” (Wilcoxon test over ten parts, p ≤ {LEVEL}).",
        )

    def figure_7(self) -> Figure:
        title = "Figure 7. Held-out F by class"
        names = self._trials.corpus.classes["name"].to_list()
        systems = {"Baseline": BASELINE, "Citations + Joint dictionary (syn)": BEST}
        try:
            outcomes = {
                name: self._trials.outcome(system, True) for name, system in systems.items()
            }
        except Unsupported as reason:
            return Figure("figure_7", title, None, note=f"Not measured: {reason}")
        frame = pl.concat(
            pl.DataFrame({"heading": names, "system": name, "f": scores(outcome.counts(0))[:, 2]})
            for name, outcome in outcomes.items()
        )
        colours = alt.Scale(domain=[*systems], range=["#9aa5b4", "#1f5fa8"])
        legend = alt.Legend(title=None, orient="top", labelLimit=300)
        chart = (
            alt.Chart(frame, width=520, height=24 * len(names))
            .mark_bar()
            .encode(
                alt.X("f:Q", title="F", scale=alt.Scale(domain=[0, 1])),
                alt.Y("heading:N", sort=names, title=None),
                alt.YOffset("system:N"),
                alt.Color("system:N", scale=colours, legend=legend),
            )
        )
        return Figure("figure_7", title, chart, frame, "The most frequent class comes first.")

    def tests(self) -> Listing:
        return Listing(
            "wilcoxon_tests",
            "Wilcoxon signed-rank tests",
            pl.DataFrame(self._tests, _TESTS, orient="row"),
            "A p-value is the chance of so large a difference between two equally good systems. "
            "The tests are two-sided, and as in the paper not corrected for their number: expect "
            "one in twenty to pass by chance.",
        )

    def _table(
        self,
        number: int,
        title: str,
        systems: Mapping[str, System],
        theirs: Mapping[str, published.Scores],
        references: Mapping[str, tuple[str, System]] | None = None,
        note: str = _AGAINST_BASELINE,
    ) -> Table:
        name = f"table_{number}"
        references = references or {"‡": ("Baseline", BASELINE)}
        if BASELINE not in systems.values():
            systems = {"Baseline": BASELINE, **systems}
            theirs = {"Baseline": published.TABLE_6["Baseline"], **theirs}
        cells = [
            cell
            for row, system in systems.items()
            for cell in self._row(name, row, system, theirs.get(row), references)
        ]
        return Table(name, f"Table {number}. {title}", cells, "System", note)

    def _row(
        self,
        table: str,
        row: str,
        system: System,
        theirs: published.Scores | None,
        references: Mapping[str, tuple[str, System]] | None = None,
        reason: str = "",
    ) -> list[Cell]:
        is_held_out = table == "table_10"
        cells = [Cell(row, name, None, theirs and theirs[n]) for n, name in enumerate(_MEASURES)]
        try:
            if reason:
                raise Unsupported(reason)
            outcome = self._trials.outcome(system, is_held_out)
        except Unsupported as error:
            return [cell._replace(reason=str(error)) for cell in cells]
        marks = ["", "", ""]
        for sign, (against, other) in (references or {}).items():
            if system in (other, _MTI):  # MTI may have been scored on fewer documents.
                continue
            reference = self._trials.outcome(other, is_held_out)
            gains = outcome.overall() - reference.overall()
            chances = wilcoxon(outcome.by_fold(), reference.by_fold())
            self._tests.append(
                (table.replace("table_", "Table "), row, against, gains[2], *chances)
            )
            for n, (gain, chance) in enumerate(zip(gains, chances, strict=True)):
                if chance <= LEVEL:
                    marks[n] += sign if gain > 0 else "↓" if sign == "‡" else ""
        return [
            cell._replace(measured=float(score), mark=mark)
            for cell, score, mark in zip(cells, outcome.overall(), marks, strict=True)
        ]


def _expanded(prefix: str, with_citations: bool) -> dict[str, System]:
    return {
        f"{prefix}{name} ({label})": _svm(
            with_citations=with_citations, expansion=expansion, relations=relations
        )
        for name, expansion in _EXPANSIONS.items()
        for label, relations in _RELATIONS.items()
    }
