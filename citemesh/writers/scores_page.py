"""An evaluation as an HTML report."""

from typing import TextIO

import polars as pl

from citemesh import charts
from citemesh.evaluation import Evaluation
from citemesh.experiments.page import render
from citemesh.experiments.report import Block, Figure, Listing, Report
from citemesh.writers.scores import score_tables, with_headers

_NOTES = {
    "averages": "Micro pools all headings of all documents. Macro counts each heading once, and "
    "document each document. Hierarchical adds the ancestors in MeSH, so a near miss earns a part.",
    "indexing": "Since April 2022 NLM indexes by machine, and agreeing with one is another task.",
    "reliability": "A score is a probability: of the headings scored 0.7, seven in ten should be "
    "right. The dashed line is that ideal.",
}


def write_scores_page(evaluation: Evaluation, stream: TextIO, count_headings: int) -> None:
    drawn = {"frequency": charts.frequency_chart, "reliability": charts.reliability_chart}
    blocks: list[Block] = []
    for name, title, frame in score_tables(evaluation, count_headings):
        note = _NOTES.get(name, "")
        if name in drawn and len(frame):
            blocks.append(Figure(f"{name}_chart", title, drawn[name](evaluation), note=note))
            title, note = f"{name.capitalize()} in figures", ""
        blocks.append(Listing(name, title, frame, note))
    blocks.insert(2, Figure("trade_off", "At other thresholds", charts.trade_off_chart(evaluation)))
    for name, title, count in (
        ("missed", "Most often missed", "count_gold"),
        ("wrong", "Most often suggested wrongly", "count_suggested"),
    ):
        errors = evaluation.metrics.by_heading.with_columns(
            (pl.col(count) - pl.col("count_right")).alias(name)
        ).filter(pl.col(name) > 0)
        worst = errors.sort(name, descending=True, maintain_order=True).head(count_headings)
        if len(worst):
            blocks.append(Listing(name, title, with_headers(worst)))
    overall, corpus = evaluation.metrics.overall, evaluation.mesh.model.card["trained_on"]
    subtitle = f"Trained on {corpus['count_documents']:,} documents."
    finding = (
        f"On {overall['count_documents']:,} documents, {overall['micro_precision']:.0%} of the "
        f"suggested headings were right, and {overall['micro_recall']:.0%} of the indexers' "
        f"headings were found: micro-F {overall['micro_f']:.3f}."
    )
    stream.write(render(Report("Evaluation of a citemesh model", subtitle, [finding], blocks)))
