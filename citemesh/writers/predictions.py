"""Suggested headings as text."""

from collections.abc import Callable
from typing import TextIO

import polars as pl

from citemesh.prediction import WARNINGS, Predictions
from citemesh.writers.plain_text import printable
from citemesh.writers.tables import write_csv, write_json_lines


def _write_table(batch: Predictions, stream: TextIO, is_first: bool) -> None:
    for record in batch.records():
        print(printable(f"{record['id']}  {record['title'] or ''}").rstrip(), file=stream)
        if record["warning"]:
            print(f"  ! {WARNINGS[record['warning']]}", file=stream)
        for heading in record["headings"]:
            line = f"  {heading['score']:.2f}  {heading['ui']:<10}  {heading['name']}"
            print(printable(line), file=stream)
        if not record["headings"] and not record["warning"]:
            print("  no heading reaches the cut-off", file=stream)
        print(file=stream)


def _write_csv(batch: Predictions, stream: TextIO, is_first: bool) -> None:
    """One row per heading. A document with none still gets a row."""
    rows = batch.documents.join(
        batch.suggestions, on="doc_id", how="left", maintain_order="left_right"
    ).select(
        "id",
        "pmid",
        pl.col("descriptor_ui").alias("ui"),
        "name",
        pl.col("score").round(4),
        "warning",
    )
    write_csv(rows, stream, with_header=is_first)


def _write_json_lines(batch: Predictions, stream: TextIO, is_first: bool) -> None:
    write_json_lines(batch.records(), stream)


WRITERS: dict[str, Callable[[Predictions, TextIO, bool], None]] = {
    "table": _write_table,
    "csv": _write_csv,
    "jsonl": _write_json_lines,
}
