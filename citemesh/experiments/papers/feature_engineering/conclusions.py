"""Whether each of the paper's conclusions holds on this corpus."""

from typing import NamedTuple

import polars as pl

from citemesh.experiments.papers.feature_engineering import design
from citemesh.experiments.papers.feature_engineering.design import (
    ADA,
    ADA_OVER,
    ALL,
    AUTHORED,
    BEST,
    BIGRAM,
    SVM,
    SVM_F,
    TIAB_BIGRAM,
    UNIGRAM,
    WITH_MTI,
    Labels,
)
from citemesh.experiments.papers.feature_engineering.study import Result, Study
from citemesh.scoring.measured_on import describe
from citemesh.scoring.significance import LEVEL, UNDECIDED
from citemesh.writers.report import Listing


class Verdict(NamedTuple):
    conclusion: str
    verdict: str
    f: float | None = None
    against: float | None = None
    p: float | None = None


def judge(study: Study) -> list[Verdict]:
    def tuned(labels: Labels, records: str = ALL) -> Result | str:
        return study.result(SVM_F, labels, records)

    unigram, concepts = tuned(UNIGRAM), tuned(("concept_ids",))
    mti = study.baseline(("mti_headings",), True)
    return [
        _higher("Tuning an SVM for F helps", unigram, study.result(SVM, UNIGRAM)),
        _higher(
            "Oversampling helps AdaBoost",
            study.result(ADA_OVER, UNIGRAM),
            study.result(ADA, UNIGRAM),
        ),
        _higher("Bigrams beat unigrams", tuned(BIGRAM), unigram),
        _higher("Unigrams beat noun phrases", unigram, tuned(("noun_phrases",))),
        _higher("Concepts do as well as unigrams", concepts, unigram),
        _higher("Concepts beat their parents", concepts, tuned(("concept_parents",))),
        _higher(
            "Parents beat great-grandparents",
            tuned(("concept_parents",)),
            tuned(("concept_great_grandparents",)),
        ),
        _higher("Argumentative roles add nothing", unigram, tuned(("role_words",))),
        _higher(
            "Meta-data add nothing to unigrams",
            tuned(UNIGRAM, AUTHORED),
            tuned((*UNIGRAM, *design.META), AUTHORED),
        ),
        _higher("Telling title from abstract helps unigrams", tuned(("unigrams:tiab",)), unigram),
        _higher(
            "Binary values beat frequencies, for the plain SVM",
            study.result(SVM, UNIGRAM),
            study.result(SVM, design.by_frequency(UNIGRAM)),
        ),
        _higher(
            "PRC's suggestions alone beat unigrams, for the plain SVM",
            study.result(SVM, ("prc_headings",)),
            study.result(SVM, UNIGRAM),
        ),
        _higher("Concepts add to unigrams", tuned((*UNIGRAM, "concept_ids")), unigram),
        _higher("MMI and PRC add to unigrams", tuned((*UNIGRAM, *design.COMPONENTS)), unigram),
        _higher(
            "MTI's suggestions add to unigrams",
            tuned((*UNIGRAM, "mti_headings"), WITH_MTI),
            tuned(UNIGRAM, WITH_MTI),
        ),
        _higher("All features together beat TIAB+bigram", tuned(BEST), tuned(TIAB_BIGRAM)),
        _higher(
            "AdaBoost gains nothing from adding all to TIAB+bigram",
            study.result(ADA_OVER, TIAB_BIGRAM),
            study.result(ADA_OVER, BEST),
        ),
        _higher("MTI beats MMI+PRC", mti, study.baseline(design.COMPONENTS, True)),
        _higher("The best set-up beats MTI", study.baseline(BEST, True), mti),
    ]


def findings(study: Study, verdicts: list[Verdict]) -> list[str]:
    measured_on = describe(
        study.run.warehouse,
        study.folds(ALL)[0].test_ids,
        study.headings["descriptor_ui"].to_list(),
        where=study.run.where,
        kind="test records",
    )
    lines = [" ".join(measured_on.sentences())]
    best, unigram = (study.result(SVM_F, labels) for labels in (BEST, UNIGRAM))
    if isinstance(best, Result) and isinstance(unigram, Result):
        lines.append(
            f"On {len(study.headings)} headings, the paper's best set-up has F {best.f:.3f} "
            f"against {unigram.f:.3f} for unigrams (published: 0.557 against 0.492)."
        )
    for outcome in ("holds", "does not hold", UNDECIDED, "not measured"):
        if matching := [f'"{each.conclusion}"' for each in verdicts if each.verdict == outcome]:
            named = "" if outcome == "holds" else f": {', '.join(matching)}"
            count = f"{len(matching)} of {len(verdicts)} conclusions"
            lines.append(f"{outcome.capitalize()} for {count}{named}.")
    return lines


def listing(verdicts: list[Verdict]) -> Listing:
    note = (
        "Each line compares two cells of the tables below, with the SVM for F unless it names "
        f"another learner. With p of {LEVEL} or more it is undecided, and so is a claim that "
        "something adds nothing: the test cannot tell no gain from a small one."
    )
    frame = pl.DataFrame(verdicts, Verdict._fields, orient="row")
    return Listing("conclusions", "The paper's conclusions, here", frame, note)


def _higher(conclusion: str, result: Result | str, other: Result | str) -> Verdict:
    """A claim of no difference is judged alike, as a failure to find one does not show it."""
    if isinstance(result, str) or isinstance(other, str):
        return Verdict(conclusion, "not measured")
    p = result.p_value(other)
    shown = "holds" if result.f > other.f else "does not hold"
    return Verdict(conclusion, shown if p < LEVEL else UNDECIDED, result.f, other.f, p)
