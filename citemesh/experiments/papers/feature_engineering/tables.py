"""The paper's tables and figure, from a study's results."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

import polars as pl

from citemesh.experiments.papers.feature_engineering import design
from citemesh.experiments.papers.feature_engineering.design import (
    ADA,
    ADA_OVER,
    ALL,
    AUTHORED,
    LEARNER_TITLES,
    SVM,
    SVM_F,
    WITH_MTI,
    Row,
)
from citemesh.experiments.papers.feature_engineering.study import (
    CROSS_VALIDATED_BELOW,
    Result,
    Study,
)
from citemesh.writers.report import Cell, Figure, Listing, Table, Text

_MEASURES = ("Precision", "Recall", "F")
_PARTNERS = {SVM_F: SVM, ADA_OVER: ADA}


def method(study: Study) -> Text:
    fold, settings = study.folds(ALL)[0], study.settings
    counts = {name: len(documents) for name, documents in study.records.items()}
    paragraphs = [
        f"{len(fold.train_ids):,} records are for training and {len(fold.test_ids):,} for testing, "
        "divided by a digest of their text; the paper had 94,942 and 48,911. It drew 50 headings "
        f"from its 63 most frequent; these are the {len(study.headings)} most frequent in "
        "training. Compare the order of the rows with the paper's, and not their level.",
        "F is the paper's: the harmonic mean of macro precision and macro recall, over the "
        "headings that some test record carries. The last table also has the mean of the "
        "headings' F, and micro-F. Marks are from a paired randomisation test over headings, "
        "two-sided at p < 0.05, with 10,000 trials and no correction for multiple tests. "
        "A difference with no mark is undecided.",
        f"Meta-data rows are measured on the {counts[AUTHORED]:,} {AUTHORED}, and MTI's on the "
        f"{counts[WITH_MTI]:,} {WITH_MTI}, each beside a baseline of its own. Fewer than "
        f'{CROSS_VALIDATED_BELOW:,} records are cross-validated in thirds. "All" is concept '
        "ids, meta-data where a record has any, noun phrases, parents, MMI and PRC, without MTI.",
        "SVM has hinge loss and C = 1 / mean(x.x), as SVMLight has. SVM for F stands in for "
        "SVM-perf: the classes weigh the same, and the threshold has the best F out of fold. "
        f"AdaBoost has {settings.ada_rounds} rounds of trees of depth {settings.ada_depth} on each "
        f"heading's {settings.ada_features} best features by chi-squared. Concepts are MeSH "
        "descriptors found by citemesh's matcher, where the paper had UMLS and MetaMap. PRC's "
        "neighbours are training records, where the paper had all of MEDLINE.",
    ]
    for roles in study.role_accuracy().iter_rows(named=True):
        paragraphs.append(
            f"The classifier of argumentative roles had {roles['count_abstracts']:,} structured "
            f"abstracts, and is right for {roles['accuracy']:.1%} of the "
            f"{roles['count_held_out_sentences']:,} sentences of the fifth that was held out. "
            f"Always choosing the commonest role gives {roles['commonest_role_accuracy']:.1%}."
        )
    seconds = _fitting_seconds(study)
    paragraphs.append(
        f"With the matrices built, fitting and scoring took {seconds['svm']:,.0f} s for the SVM "
        f"columns and {seconds['adaboost']:,.0f} s for the AdaBoost columns."
    )
    return Text("method", "Method", paragraphs)


def _fitting_seconds(study: Study) -> dict[str, float]:
    return {
        kind: sum(
            result.seconds
            for (_, learner, _), result in study.results.items()
            if isinstance(result, Result) and learner.startswith(kind)
        )
        for kind in ("svm", "adaboost")
    }


def table_1(study: Study) -> Table:
    count_records = len(study.folds(ALL)[0].train_ids)
    cells = []
    for _, name, count in study.headings.rows():
        published = design.PUBLISHED_FREQUENCIES.get(name)
        share = published and published / 94_942
        cells.append(Cell(name, "Records", count, published, format=",.0f"))
        cells.append(Cell(name, "Share", count / count_records, share, format=".1%"))
    return Table("table_1", "Table 1. Headings and their training records", cells, "Heading")


def table_2(study: Study) -> Table:
    cells = []
    for row in design.with_baselines(design.TABLE_2):
        for learner, published in zip_longest(LEARNER_TITLES, row.published):
            result = study.result(learner, row.labels, row.records)
            mark = _mark(result, study.result(learner, design.UNIGRAM, row.records))
            if learner in _PARTNERS:
                partner = study.result(_PARTNERS[learner], row.labels, row.records)
                mark += "†" if _mark(result, partner) == "*" else ""
            place = (_title(study, row), LEARNER_TITLES[learner])
            cells.append(_cell(*place, result, 2, published, mark))
    note = (
        "F, with binary features. * and ↓: better or worse than unigrams on the same records. "
        "†: better than the column to its left. Bigram includes unigrams."
    )
    return Table("table_2", "Table 2. Features and learners", cells, "Features", note)


def table_3(study: Study) -> Table:
    baseline = study.result(SVM_F, design.UNIGRAM)
    cells: list[Cell] = []
    for row in design.TABLE_3:
        result = study.result(SVM_F, row.labels)
        cells += _three(row.title, result, row.published, _mark(result, baseline))
    note = "SVM for F, binary features. * and ↓: better or worse than unigrams."
    return Table("table_3", "Table 3. Telling title from abstract (TIAB)", cells, "Features", note)


def table_4(study: Study) -> Table:
    cells: list[Cell] = []
    for learner, rows in design.TABLE_4.items():
        for row in rows:
            title = f"{LEARNER_TITLES[learner]}, {row.title}"
            binary = study.result(learner, row.labels)
            counted = study.result(learner, design.by_frequency(row.labels))
            marks = [_mark(*pair).strip("↓") for pair in ((binary, counted), (counted, binary))]
            cells += _three(f"{title}, binary", binary, row.published[:3], marks[0])
            cells += _three(f"{title}, TF", counted, row.published[3:], marks[1])
    note = "*: better than the other row of its pair."
    return Table("table_4", "Table 4. Binary values or term frequencies", cells, "Set-up", note)


def table_5(study: Study) -> Table:
    cells: list[Cell] = []
    for row in design.TABLE_5[1:]:
        cells += _three(row.title, study.baseline(row.labels, False), row.published)
    mti = study.baseline(design.TABLE_5[0].labels, True)
    for row in [*design.TABLE_5, Row("TIAB+bigram+all, SVM for F", design.BEST)]:
        result = study.baseline(row.labels, True)
        published = row.published if row is design.TABLE_5[0] else ()
        cells += _three(f"{row.title} ({WITH_MTI})", result, published, _mark(result, mti))
    note = (
        "Suggestions as they are, with no learner. MTI's are its check tags and top nine headings. "
        "The last row is the paper's best set-up, trained on the other records. "
        "* and ↓: better or worse than MTI."
    )
    return Table("table_5", "Table 5. MTI and its components", cells, "System", note)


def table_6(study: Study, learner: str) -> Table:
    """The paper's left half for SVM_F, and its right half for ADA_OVER."""
    cells: list[Cell] = []
    letter, half = ("a", slice(3)) if learner == SVM_F else ("b", slice(3, None))
    for rows in design.TABLE_6:
        for row in design.with_baselines(design.combinations(rows)):
            result = study.result(learner, row.labels, row.records)
            mark = _mark(result, study.result(learner, rows[0].labels, row.records))
            cells += _three(_title(study, row), result, row.published[half], mark)
    title = f"Table 6{letter}. Combinations: {LEARNER_TITLES[learner]}"
    note = "* and ↓: better or worse than Unigram or TIAB+bigram alone, on the same records."
    return Table(f"table_6{letter}", title, cells, "Features", note)


def figure_1(study: Study) -> Figure:
    import altair as alt

    title = "Figure 1. F for each heading: TIAB+bigram+all, SVM for F"
    best, unigram = (study.result(SVM_F, labels) for labels in (design.BEST, design.UNIGRAM))
    if isinstance(best, str) or isinstance(unigram, str):
        return Figure("figure_1", title, None, note=best if isinstance(best, str) else str(unigram))
    frame = best.counts.select("descriptor_ui", f=best.heading_f, unigram_f=unigram.heading_f).join(
        study.headings, on="descriptor_ui", maintain_order="left"
    )
    base = alt.Chart(frame).encode(
        alt.X("name:N", sort=None, title=None, axis=alt.Axis(labelAngle=-55, labelLimit=220))
    )
    scale = alt.Scale(domain=[0, 1])
    bars = base.mark_bar(color="#6b9ac4").encode(alt.Y("f:Q", title="F", scale=scale))
    ticks = base.mark_tick(color="#222", thickness=2).encode(alt.Y("unigram_f:Q", title="F"))
    chart = (bars + ticks).properties(width=alt.Step(min(40, max(12, 800 // len(frame)))))
    note = "The most frequent heading is on the left. A black tick is the F of unigrams alone."
    return Figure("figure_1", title, chart, frame, note)


def family_sizes(study: Study) -> Listing:
    note = f"Features of {study.settings.min_documents} or more training records."
    return Listing("family_sizes", "Size of each family", study.family_sizes(), note)


def all_scores(study: Study) -> Listing:
    rows = [
        (
            records,
            learner,
            ", ".join(labels),
            result.f,
            result.heading_f.mean(),
            result.micro_f,
            result.seconds,
        )
        for (records, learner, labels), result in study.results.items()
        if isinstance(result, Result)
    ]
    names = ["records", "learner", "features", "macro_f", "mean_heading_f", "micro_f", "seconds"]
    note = "macro_f is the paper's F. The features are written as `train --features` takes them."
    return Listing("all_scores", "Every set-up", pl.DataFrame(rows, names, orient="row"), note)


def _title(study: Study, row: Row) -> str:
    return row.title if study.resolved(row.records) == ALL else f"{row.title} ({row.records})"


def _mark(result: Result | str, baseline: Result | str) -> str:
    if isinstance(result, str) or isinstance(baseline, str):
        return ""
    return "*" if result.beats(baseline) else "↓" if baseline.beats(result) else ""


def _cell(
    row: str, column: str, result: Result | str, measure: int, published: float | None, mark: str
) -> Cell:
    if isinstance(result, str):
        return Cell(row, column, None, published, reason=result)
    return Cell(row, column, result.macro[measure], published, mark)


def _three(
    row: str, result: Result | str, published: Sequence[float], mark: str = ""
) -> Iterator[Cell]:
    for index, (measure, figure) in enumerate(zip_longest(_MEASURES, published)):
        yield _cell(row, measure, result, index, figure, mark * (measure == "F"))
