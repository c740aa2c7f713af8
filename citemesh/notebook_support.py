"""What the notebooks share. It needs marimo, so nothing else imports it."""

import html
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import marimo as mo
import polars as pl

from citemesh.api import TrainedModel, Warehouse, load_model, open_warehouse
from citemesh.runtime.errors import CitemeshError
from citemesh.runtime.progress import silent
from citemesh.workflows.compare import Comparison
from citemesh.workflows.train import Recipe, train
from citemesh.writers.evidence_page import page_pieces

_IS_LABEL = re.compile(r"(^|[_ ])(id|pmid|year|key|rank)(_\d+)?$", re.IGNORECASE)
_OPTION = re.compile(r"(?<!\S)--[a-z]")
_WHERE = re.compile(r"""--where (['"])(?:\\.|(?!\1).)*\1""")
_TEMPORARY_FOLDER = re.compile(re.escape(tempfile.gettempdir()) + r"[\\/]citemesh-\w+[\\/]")


def need(is_met: Any, advice: str) -> None:
    """Unless something is there, stop this cell and those that follow from it, and say why."""
    mo.stop(not is_met, mo.callout(mo.md(advice), "info"))


@contextmanager
def shown_errors(cure: str = "change what you entered") -> Iterator[None]:
    """A fault that the user can mend appears in place of the cell's output.

    `cure` replaces advice to give an option, which nobody can follow in a notebook.
    """
    try:
        yield
    except CitemeshError as error:
        mo.stop(True, mo.callout(text(_reworded(str(error), cure)), "warn"))


def _reworded(message: str, cure: str) -> str:
    message = _WHERE.sub("this condition", _TEMPORARY_FOLDER.sub("", message))
    cause, _, advice = message.rpartition("; ")
    if cause and _OPTION.search(re.sub("`.*?`", "", advice)):
        message = f"{cause}; {cure}"
    return message[:1].upper() + message[1:] if message.split()[0].isalpha() else message


def text(words: str, tag: str = "p") -> mo.Html:
    """Words that may be a user's or an article's, and so must not be read as Markdown."""
    return mo.Html(
        f'<span class="markdown prose dark:prose-invert contents"><{tag} style="margin: .3em 0; '
        f'overflow-wrap: anywhere">{html.escape(words)}</{tag}></span>'
    )


def first_of(count_shown: int, count: int, noun: str) -> str:
    """Such as "1,133 uses", or "The first 1,000 of 1,133 uses"."""
    start = f"The first {count_shown:,} of " * (count_shown < count)
    return f"{start}{count:,} {noun}{'s' * (count != 1)}"


def side_by_side(items: Iterable[object], least_width: int = 300) -> mo.Html:
    """In equal columns, or one under the other where the window is narrow."""
    cells = "".join(f'<div style="min-width: 0">{mo.as_html(item)}</div>' for item in items)
    columns = f"repeat(auto-fit, minmax(min({least_width}px, 100%), 1fr))"
    return mo.Html(
        f'<div style="display: grid; gap: 1rem; grid-template-columns: {columns}">{cells}</div>'
    )


def figures(values: Mapping[str, str]) -> mo.Html:
    return side_by_side(
        (mo.stat(value, name, bordered=True) for name, value in values.items()), 140
    )


def notebook_warehouse() -> Warehouse:
    """It is open only while a query runs, so an ingest can always get in between."""
    warehouse = open_warehouse()
    with shown_errors("start the notebook again on another warehouse"):
        count_documents = warehouse.sql("select count(*) from documents").item()
    need(count_documents, "The warehouse holds no articles. Load some with `citemesh ingest`.")
    return warehouse


def notebook_model() -> TrainedModel:
    with shown_errors("make a model with `citemesh train`, and reload this page"):
        return load_model(os.environ.get("CITEMESH_NOTEBOOK_MODEL"))


def try_per_heading(
    warehouse: Warehouse, baseline: str, family: Path, top: int, sample: str
) -> Comparison:
    """As `Warehouse.try_out`, for one SVM per heading."""
    families: dict[str, Any] = {"with it": [*baseline.split(","), family], "without": baseline}
    with tempfile.TemporaryDirectory(prefix="citemesh-") as folder:
        for name, features in families.items():
            recipe = Recipe(f"{sample} and text_key % 4 > 0", None, features, "svm", top)
            train(warehouse.path, recipe, Path(folder, f"the model {name}"), silent, False)
        with_it, without = (load_model(Path(folder, f"the model {name}")) for name in families)
        return warehouse.compare(without, with_it, f"{sample} and text_key % 4 = 0")


def table(frame: pl.DataFrame, *wide: str, **options: Any) -> mo.ui.table:
    """A quiet table, with ids and years without separators. The columns `wide` wrap."""
    formats: dict[str, Any] = {
        name: _shown
        for name, dtype in frame.schema.items()
        if dtype.is_float() or (dtype.is_integer() and _IS_LABEL.search(name))
    }
    quiet: dict[str, Any] = {
        "selection": None,
        "show_column_summaries": False,
        "show_data_types": False,
        "max_columns": None,
        "wrapped_columns": [*wide],
    }
    if wide:
        # The first has the room that the others leave in the window, and fits on a phone.
        least, taken = "min(240px, 60vw)", 115 * frame.width + 125 * len(wide)
        widest = f"clamp({least}, 100vw - {taken - 60}px, {1200 - taken}px)"
        styles = {name: {"minWidth": widest if name == wide[0] else least} for name in wide}
        quiet["style_cell"] = lambda row, column, value: styles.get(column, {})
    return mo.ui.table(frame, format_mapping=formats, **(quiet | options))


def _shown(number: float | None) -> str:
    """Three decimals, or for a small number three digits."""
    if isinstance(number, float):
        return f"{number:.3f}" if number == 0 or abs(number) >= 0.01 else f"{number:.3g}"
    return "" if number is None else str(number)


def evidence_view(documents: list[dict[str, Any]]) -> mo.Html:
    """The page of `predict --format html`, for records that were predicted with `explain`."""
    count_headings = max(len(document["headings"]) for document in documents)
    return mo.iframe("".join(page_pieces(documents)), height=f"{420 + 30 * count_headings}px")
