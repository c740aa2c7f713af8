"""An evaluation as an HTML report."""

from typing import TextIO

import polars as pl

from citemesh.workflows.evaluate import Evaluation
from citemesh.writers import charts
from citemesh.writers.report import Block, Figure, Listing, Report
from citemesh.writers.report_page import render
from citemesh.writers.scores import score_tables, with_headers

_NOTES = {
    "averages": "Micro pools all headings of all documents. Macro counts each heading once, and "
    "document each document. Hierarchical adds the ancestors in MeSH, so a near miss earns a part.",
    "indexing": "Since April 2022 NLM indexes by machine, and agreeing with one is another task.",
}


def write_scores_page(evaluation: Evaluation, stream: TextIO, count_headings: int) -> None:
    drawn = {"frequency": charts.frequency_chart, "reliability": charts.reliability_chart}
    measured_on = evaluation.measured_on
    blocks: list[Block] = []
    for name, title, frame, note in score_tables(evaluation, count_headings):
        note = _NOTES.get(name, note)
        if name in drawn and len(frame):
            blocks.append(Figure(f"{name}_chart", title, drawn[name](evaluation), note=note))
            title, note = f"{name.capitalize()} in figures", ""
        blocks.append(Listing(name, title, frame, note))
    title = "At other thresholds" + ", with no limit" * bool(measured_on.limit)
    blocks.insert(
        2 + bool(evaluation.details), Figure("trade_off", title, charts.trade_off_chart(evaluation))
    )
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
    overall, corpus = evaluation.metrics.overall, evaluation.model.card["trained_on"]
    subtitle = f"Trained on {corpus['count_documents']:,} documents"
    subtitle += f" where {corpus['where']}." if corpus["where"] else "."
    which = "the indexers' headings" + " that count" * (measured_on.share_of_headings_counted < 1)
    findings = [
        *measured_on.sentences(),
        f"{overall['micro_precision']:.0%} of the suggested headings were right, and "
        f"{overall['micro_recall']:.0%} of {which} were found: micro-F {overall['micro_f']:.3f}.",
    ]
    stream.write(render(Report("Evaluation of a citemesh model", subtitle, findings, blocks)))
