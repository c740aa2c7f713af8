"""The user's own sheet with the headings added, and a second sheet that gives the reasons."""

import re
import zipfile
from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, KNOWN_TYPES, Cell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.table import TableColumn
from openpyxl.worksheet.worksheet import Worksheet

from citemesh.errors import InputError
from citemesh.prediction import WARNINGS, Predictions
from citemesh.readers.tables import Table, read_table
from citemesh.writers.formats import Inputs
from citemesh.writers.links import mesh_link

Document = dict[str, Any]

# Excel's own limits.
MAX_ROWS, _MAX_LINKS = 1_048_576, 65_530
_OWN_COLUMNS = ["id", "pmid", "doi", "title", "abstract", "year", "journal"]
_REASON_WIDTHS = {
    **{"row": 7, "id": 12, "title": 40, "heading": 34},
    **{"MeSH id": 12, "score": 8, "reason": 160, "MeSH link": 48},
}
_PLAIN_INTEGER = re.compile(r"[1-9][0-9]{0,10}")


class _Articles(NamedTuple):
    sheet: Worksheet
    header_row: int
    row_numbers: Sequence[int]


def write_workbook(batches: Iterable[Predictions], path: Path, inputs: Inputs) -> None:
    documents, count_rows = [], 1
    for batch in batches:
        count_rows += len(batch.frame())
        if count_rows > MAX_ROWS:
            raise InputError(f"a sheet holds only {MAX_ROWS:,} rows; use .csv or .parquet")
        documents += batch.records("abstract", "year", "journal", with_evidence=False)
    articles = _articles(documents, inputs)
    _add_headings(articles, documents)
    _add_reasons(articles, documents)
    articles.sheet.parent.save(path)


def _articles(documents: list[Document], inputs: Inputs) -> _Articles:
    table = read_table(inputs.paths[0], inputs.options) if len(inputs.paths) == 1 else None
    if table is None:
        return _new_sheet(
            _OWN_COLUMNS, [[entry[name] for name in _OWN_COLUMNS] for entry in documents]
        )
    if _is_xlsx(inputs.paths[0]):
        return _own_sheet(inputs.paths[0], table)
    return _new_sheet(table.header, [[*map(_typed, cells)] for _, cells in table.rows], table.sheet)


def _is_xlsx(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, "xl/workbook.xml").exists()


def _own_sheet(path: Path, table: Table) -> _Articles:
    """The whole workbook is kept: its other sheets, formats and formulas."""
    with path.open("rb") as stream:
        workbook = openpyxl.load_workbook(stream, rich_text=True)
    return _Articles(workbook[table.sheet], table.header_row, [number for number, _ in table.rows])


def _new_sheet(header: list[str], rows: list[list[Any]], name: str | None = None) -> _Articles:
    sheet = openpyxl.Workbook().active
    sheet.title = name or "Articles"
    lengths = (
        max(len(str(cell or "")) for cell in column)
        for column in zip(header, *rows[:100], strict=True)
    )
    _start(sheet, header, [min(length + 3, 45) for length in lengths])
    for row_number, cells in enumerate(rows, 2):
        _put_row(sheet, row_number, cells)
    return _Articles(sheet, 1, range(2, len(rows) + 2))


def _typed(cell: Any) -> Any:
    """Years and PMIDs of a text file become numbers. 007 and long ids would not survive that."""
    return int(cell) if isinstance(cell, str) and _PLAIN_INTEGER.fullmatch(cell) else cell


def _add_headings(articles: _Articles, documents: list[Document]) -> None:
    sheet, header_row, row_numbers = articles
    columns = {
        name: ["; ".join(heading[key] for heading in entry["headings"]) for entry in documents]
        for name, key in (("Suggested headings", "name"), ("Suggested heading ids", "ui"))
    }
    if any(entry["warning"] for entry in documents):
        columns["Warning"] = [WARNINGS.get(entry["warning"], "") for entry in documents]
    filled = (cell.column for row in sheet.iter_rows() for cell in row if cell.value is not None)
    last_column = max([*filled, *(merged.max_col for merged in sheet.merged_cells)])
    for widths in sheet.column_dimensions.values():  # Excel refuses ranges that overlap.
        if widths.min and widths.min < widths.max and widths.max > last_column:
            widths.max = max(widths.min, last_column)
    names = [_unused(name, {cell.value for cell in sheet[header_row]}) for name in columns]
    for column, (name, values) in enumerate(
        zip(names, columns.values(), strict=True), last_column + 1
    ):
        header, beside = _put(sheet, header_row, column, name), sheet.cell(header_row, column - 1)
        header.font, header.fill = copy(beside.font), copy(beside.fill)
        # Not wrapped: LibreOffice would draw the lines over each other in rows of one line.
        width = min(max(map(len, [name, *values])) + 2, 150)
        sheet.column_dimensions[get_column_letter(column)].width = width
        for row_number, value in zip(row_numbers, values, strict=True):
            _put(sheet, row_number, column, value)
    _widen_filters(sheet, header_row, last_column, names)


def _unused(name: str, taken: set[Any]) -> str:
    return _unused(f"{name} (new)", taken) if name in taken else name


def _widen_filters(sheet: Worksheet, header_row: int, last_column: int, names: list[str]) -> None:
    """Sorting by a filter or an Excel table must move the added cells with their rows."""

    def widen(area: Any) -> bool:
        cells = CellRange(area.ref) if area and area.ref else None
        if not cells or (cells.min_row, cells.max_col) != (header_row, last_column):
            return False
        cells.expand(right=len(names))
        area.ref = cells.coord
        return True

    widen(sheet.auto_filter)
    for table in filter(widen, sheet.tables.values()):
        widen(table.autoFilter)
        first_id = max(column.id for column in table.tableColumns) + 1
        table.tableColumns += [
            TableColumn(id=n, name=name) for n, name in enumerate(names, first_id)
        ]


def _add_reasons(articles: _Articles, documents: list[Document]) -> None:
    workbook = articles.sheet.parent
    sheet = workbook.create_sheet("Reasons", workbook.index(articles.sheet) + 1)
    _start(sheet, [*_REASON_WIDTHS], _REASON_WIDTHS.values())
    link_font = _font(sheet, color="1F5FA8", underline="single")
    suggestions = (
        (source_row, entry, heading)
        for source_row, entry in zip(articles.row_numbers, documents, strict=True)
        for heading in entry["headings"]
    )
    for row_number, (source_row, entry, heading) in enumerate(suggestions, 2):
        cells = [source_row, _typed(entry["id"]), entry["title"], heading["name"], heading["ui"]]
        cells += [round(heading["score"], 3), heading.get("reason"), mesh_link(heading["ui"])]
        *_, score, _, link = _put_row(sheet, row_number, cells)
        score.number_format = "0.00"
        if row_number <= _MAX_LINKS:
            link.hyperlink, link.font = link.value, link_font
    sheet.auto_filter.ref = sheet.dimensions
    workbook.active = articles.sheet


def _start(sheet: Worksheet, header: list[str], widths: Iterable[int]) -> None:
    bold = _font(sheet, bold=True)
    for cell, width in zip(_put_row(sheet, 1, header), widths, strict=True):
        cell.font = bold
        sheet.column_dimensions[cell.column_letter].width = width
    sheet.freeze_panes = "A2"


def _font(sheet: Worksheet, **style: Any) -> Font:
    """In the workbook's own typeface and size, which a new Font would lack."""
    usual = Cell(sheet).font
    return Font(usual.name, usual.size, **style)


def _put_row(sheet: Worksheet, row: int, values: Iterable[Any]) -> list[Cell]:
    return [_put(sheet, row, column, value) for column, value in enumerate(values, 1)]


def _put(sheet: Worksheet, row: int, column: int, value: Any) -> Cell:
    if (
        not isinstance(value, KNOWN_TYPES)
        or isinstance(value, bytes)
        or getattr(value, "tzinfo", None)
    ):
        value = str(value)
    if not isinstance(value, str):
        return sheet.cell(row, column, value)
    cell = sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub(" ", value) or None)
    if value:
        cell.data_type = "s"  # Text that starts with = stays text.
    return cell
