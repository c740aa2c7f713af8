"""What the notebooks share. It needs marimo, so nothing else imports it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import marimo as mo
import polars as pl

from citemesh.api import TrainedModel, Warehouse, load_model, open_warehouse
from citemesh.runtime.errors import CitemeshError
from citemesh.writers.evidence_page import page_pieces


def need(is_met: Any, advice: str) -> None:
    """Unless something is there, stop this cell and those that follow from it, and say why."""
    mo.stop(not is_met, mo.callout(mo.md(advice), "info"))


@contextmanager
def shown_errors() -> Iterator[None]:
    """A fault that the user can mend appears in place of the cell's output."""
    try:
        yield
    except CitemeshError as error:
        mo.stop(True, mo.callout(mo.plain_text(str(error)), "warn"))


def notebook_warehouse() -> Warehouse:
    """It is open only while a query runs, so an ingest can always get in between."""
    warehouse = open_warehouse()
    with shown_errors():
        count_documents = warehouse.sql("select count(*) from documents").item()
    need(count_documents, "The warehouse holds no articles. Load some with `citemesh ingest`.")
    return warehouse


def notebook_model() -> TrainedModel:
    with shown_errors():
        return load_model(os.environ.get("CITEMESH_NOTEBOOK_MODEL"))


def table(frame: pl.DataFrame, wide: str | None = None, **options: Any) -> mo.ui.table:
    """A quiet table: three decimals, and ids and years without separators.

    The column `wide` gets the room that is left, and wraps.
    """
    formats: dict[str, Any] = {
        name: "{:.3f}" if dtype.is_float() else str
        for name, dtype in frame.schema.items()
        if dtype.is_float() or name.endswith(("_id", "pmid", "year"))
    }
    quiet: dict[str, Any] = {
        "selection": None,
        "show_column_summaries": False,
        "show_data_types": False,
    }
    if wide:
        quiet |= {"wrapped_columns": [wide], "column_widths": {wide: 1060 - 110 * frame.width}}
    return mo.ui.table(frame, format_mapping=formats, **(quiet | options))


def evidence_view(documents: list[dict[str, Any]]) -> mo.Html:
    """The page of `predict --format html`, for records that were predicted with `explain`."""
    count_headings = max(len(document["headings"]) for document in documents)
    return mo.iframe("".join(page_pieces(documents)), height=f"{420 + 30 * count_headings}px")
