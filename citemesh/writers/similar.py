"""Similar documents, as a list to read or as a table."""

import shutil
import textwrap
from pathlib import Path
from typing import TextIO

import polars as pl

from citemesh.workflows.similar import Similar
from citemesh.writers.destination import text_output
from citemesh.writers.frames import write_frame
from citemesh.writers.plain_text import printable


def write_similar(found: Similar, format_name: str, output: Path | None) -> None:
    if format_name in ("jsonl", "parquet"):
        return write_frame(found.documents, format_name, output)
    heading = pl.element().struct
    starred = pl.when(heading["major"]).then("*" + heading["name"]).otherwise(heading["name"])
    # Without doc_id, which a spreadsheet would round.
    flat = found.documents.drop("doc_id").with_columns(
        pl.col("headings").list.eval(starred).list.join("; ")
    )
    if format_name != "table":
        return write_frame(flat, format_name, output)
    with text_output(output) as stream:
        _print_lists(flat, found, stream)


def _print_lists(documents: pl.DataFrame, found: Similar, stream: TextIO) -> None:
    width = max(min(shutil.get_terminal_size((100, 0)).columns, 120), 40)

    def show(start: str, text: str) -> None:
        lines = textwrap.wrap(printable(text), width - len(start), break_on_hyphens=False)
        print(start + f"\n{' ' * len(start)}".join(lines), file=stream)

    for number, row in enumerate(documents.iter_rows(named=True)):
        if row["rank"] == 1:
            stream.write("\n" * bool(number))
            title = textwrap.shorten(found.titles[row["query"]] or "", 200, placeholder=" ...")
            show("", f"Like {row['query']}: {title}")
        start = f"{row['rank']:3}  {row['score']:.2f}  "
        source = ", ".join(str(row[key]) for key in ("journal", "year") if row[key])
        show(start, f"{row['id']}  {row['title'] or 'Untitled'}" + f" ({source})" * bool(source))
        show(" " * len(start), row["headings"] or "Not indexed")
