"""An evaluation as tables for people: the terminal and the HTML report show the same ones."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

import polars as pl

from citemesh.scoring.details import KINDS
from citemesh.writers.plain_text import print_table, printable

if TYPE_CHECKING:
    from citemesh.workflows.evaluate import Evaluation

_RANKING = {
    "P@1": "precision_at_1",
    "P@5": "precision_at_5",
    "P@10": "precision_at_10",
    "nDCG@10": "ndcg_at_10",
    "shortlist recall": "shortlist_recall",
}
_HEADERS = {
    "descriptor_ui": "id",
    "name": "heading",
    "count_headings": "headings",
    "count_gold": "gold",
    "count_suggested": "suggested",
    "count_right": "right",
    "f": "F",
}


class ScoreTable(NamedTuple):
    name: str
    title: str
    frame: pl.DataFrame
    note: str = ""


def meaning_of_scores(are_probabilities: bool) -> str:
    if are_probabilities:
        return "A score estimates a probability: of those at 0.7, seven in ten should be right."
    return "This model's scores only rank headings. They are not probabilities."


def score_tables(evaluation: Evaluation, count_headings: int) -> Iterator[ScoreTable]:
    overall = evaluation.metrics.overall | evaluation.hierarchical
    averages = [
        (average, *_scores(overall, average))
        for average in ("micro", "macro", "document", "hierarchical")
        if f"{average}_f" in overall
    ]
    yield ScoreTable("averages", "Averages", _frame(averages, "average"))
    if evaluation.details:
        rows = [
            (
                KINDS[kind],
                scores["count_documents"],
                scores["count_gold"],
                *_scores(scores, "micro"),
            )
            for kind, scores in evaluation.details.items()
        ]
        note = "Each is scored on the documents whose records can carry it."
        yield ScoreTable(
            "details", "Beyond headings", _frame(rows, "kind", "documents", "gold"), note
        )
    ranking = pl.DataFrame({header: [overall[name]] for header, name in _RANKING.items()})
    count = (evaluation.metrics.by_document["count_gold"] > 0).sum()
    note = (
        "These, and the document and hierarchical averages, are of the "
        f"{count:,} documents with a heading that counts."
    )
    yield ScoreTable("ranking", "Ranking", ranking, note * (count < overall["count_documents"]))
    by_indexing = [
        (group, scores["count_documents"], *_scores(scores, "micro"))
        for group, scores in evaluation.by_indexing.items()
    ]
    yield ScoreTable("indexing", "By indexing method", _frame(by_indexing, "by", "documents"))
    yield ScoreTable(
        "frequency",
        "By the number of training documents with the heading",
        with_headers(evaluation.by_frequency),
    )
    meaning = meaning_of_scores(evaluation.scores_are_probabilities)
    yield ScoreTable(
        "reliability", "Reliability", reliability_table(evaluation.reliability), meaning
    )
    if count_headings:
        commonest = evaluation.metrics.by_heading.head(count_headings)
        yield ScoreTable("headings", "The commonest headings", with_headers(commonest))


def reliability_table(curve: pl.DataFrame) -> pl.DataFrame:
    lowest = pl.col("from_score")
    return curve.select(
        pl.format("{}-{}", lowest, (lowest + 0.1).round(1)).alias("score"),
        pl.col("count_headings").alias("headings"),
        pl.col("mean_score").alias("mean score"),
        pl.col("share_right").alias("share right"),
    )


def with_headers(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.rename(_HEADERS, strict=False)


def write_scores(evaluation: Evaluation, stream: TextIO, count_headings: int) -> None:
    print(*map(printable, evaluation.measured_on.sentences()), sep="\n", file=stream)
    for table in score_tables(evaluation, count_headings):
        print(f"\n{table.title}" + f". {table.note}" * bool(table.note), file=stream)
        print_table(table.frame.columns, table.frame.rows(), stream)


def _scores(scores: Mapping[str, float], average: str) -> list[float]:
    return [scores[f"{average}_{measure}"] for measure in ("precision", "recall", "f")]


def _frame(rows: list[tuple[Any, ...]], *leading: str) -> pl.DataFrame:
    return pl.DataFrame(rows, [*leading, "precision", "recall", "F"], orient="row")
