"""Frames as the sheets of a new workbook. Text stays text, whatever it starts with."""

import contextlib
import datetime
import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

import polars as pl
import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from citemesh.runtime.errors import InputError
from citemesh.runtime.files import replacing
from citemesh.writers.tables import flattened
from citemesh.writers.xlsx_sheets import MAX_CHARACTERS, MAX_COLUMNS, MAX_ROWS, cell_text

_DIGITS = 15  # Excel rounds a number to so many.
_FIRST_DAY = (1900, 3, 1)  # Spreadsheets disagree on earlier ones.
_FORMATS: dict[Any, str] = {
    **{pl.Date: "yyyy-mm-dd", pl.Datetime: "yyyy-mm-dd hh:mm:ss", pl.Time: "hh:mm:ss"},
    pl.Int64: "0",  # Or else a long id is shown as 1.2E+11.
}


@contextlib.contextmanager
def new_workbook(path: Path) -> Iterator[xlsxwriter.Workbook]:
    """Rows go to disk as they are written, so they must come in order."""
    options = {"constant_memory": True, "use_zip64": True}
    with (
        replacing(path) as draft,
        draft.open("wb") as file,
        xlsxwriter.Workbook(file, options) as book,
    ):
        yield book


def add_sheet(
    book: xlsxwriter.Workbook,
    name: str,
    frame: pl.DataFrame,
    formats: Mapping[str, str] | None = None,
) -> Worksheet:
    """`formats` are Excel's number formats, by column."""
    if frame.height >= MAX_ROWS or frame.width > MAX_COLUMNS:
        raise InputError(
            f"a sheet holds only {MAX_ROWS - 1:,} rows of {MAX_COLUMNS:,} columns; use .csv"
        )
    frame = flattened(frame)
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    styles = []
    for place, column in enumerate(frame.iter_columns()):
        lengths = column.cast(pl.String, strict=False).str.len_chars()
        longest = max(lengths.drop_nulls().top_k(1), default=0)
        if longest > MAX_CHARACTERS:
            raise InputError(
                f"{column.name} has a text of {longest:,} characters, and a cell holds only "
                f"{MAX_CHARACTERS:,}; shorten it, or use .csv"
            )
        shape = (formats or {}).get(column.name) or _FORMATS.get(column.dtype.base_type())
        styles.append(book.add_format({"num_format": shape}) if shape else None)
        sheet.set_column(place, place, min(max(longest + 2, len(column.name) + 4), 70))
        write_text(sheet, 0, place, column.name, bold)
    for number, row in enumerate(frame.iter_rows(), 1):
        for place, value in enumerate(row):
            if value is not None:
                _write(sheet, number, place, value, styles[place])
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, frame.height, max(frame.width - 1, 0))
    return sheet


def _write(sheet: Worksheet, row: int, column: int, value: Any, style: Any) -> None:
    """What a cell cannot hold exactly as a number or a date goes in as text."""
    match value:
        case bool():
            sheet.write_boolean(row, column, value)
        case float() if math.isfinite(value):
            sheet.write_number(row, column, value, style)
        case int() | Decimal() if len(Decimal(value).as_tuple().digits) <= _DIGITS:
            sheet.write_number(row, column, value, style)
        case datetime.time():
            sheet.write_datetime(row, column, value, style)
        case datetime.date() if value.timetuple()[:3] >= _FIRST_DAY and not _has_zone(value):
            sheet.write_datetime(row, column, value, style)
        case _:
            write_text(sheet, row, column, str(value))


def write_text(sheet: Worksheet, row: int, column: int, text: str, style: Any = None) -> None:
    text = cell_text(text)
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter takes this for its markup.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text, style)


def _has_zone(value: datetime.date) -> bool:
    return getattr(value, "tzinfo", None) is not None
