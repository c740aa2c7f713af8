"""The user's own sheet with the headings added, and a further sheet that gives the reasons."""

import datetime
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import python_calamine as calamine
import xlsxwriter

from citemesh.model.predictions import WARNINGS, Predictions
from citemesh.readers.grids import Row, workbook_sheets
from citemesh.readers.sources import decompressed
from citemesh.readers.table_files import read_table
from citemesh.runtime.errors import InputError
from citemesh.writers.formats import Inputs
from citemesh.writers.links import concept_link
from citemesh.writers.medline_style import LISTS, heading_text
from citemesh.writers.xlsx_package import LINK_ID, Package, add
from citemesh.writers.xlsx_sheets import (
    MAX_CHARACTERS,
    MAX_ROWS,
    add_cell,
    add_columns,
    add_style,
    cell_text,
    set_width,
)

Document = dict[str, Any]

_MAX_LINKS = 65_530  # Excel's own limit.
_OWN_COLUMNS = ["id", "pmid", "doi", "title", "abstract", "year", "journal"]
_REASON_WIDTHS = {
    **{"row": 7, "id": 12, "title": 40, "heading": 34},
    **{"MeSH id": 12, "score": 8, "reason": 160, "MeSH link": 48},
}
_DATE_FORMATS: dict[type, str] = {
    **{datetime.date: "yyyy-mm-dd", datetime.datetime: "yyyy-mm-dd hh:mm:ss"},
    **{datetime.time: "hh:mm:ss", datetime.timedelta: "[h]:mm:ss"},
}
_PLAIN_INTEGER = re.compile(r"[1-9][0-9]{0,10}")


class _Articles(NamedTuple):
    package: Package
    sheet_part: str
    header: list[str]
    row_numbers: Sequence[int]  # The header's, then each document's.


def write_workbook(batches: Iterable[Predictions], path: Path, inputs: Inputs) -> None:
    documents, count_rows = [], 1
    for batch in batches:
        records = batch.records("abstract", "year", "journal", with_evidence=False)
        count_rows += sum(len([*_with_reasons(record)]) or 1 for record in records)
        if count_rows > MAX_ROWS:
            raise InputError(f"a sheet holds only {MAX_ROWS:,} rows; use .csv or .parquet")
        documents += records
    articles = _articles(documents, inputs)
    _add_headings(articles, documents)
    _add_reasons(articles, documents)
    articles.package.save(path)


def _articles(documents: list[Document], inputs: Inputs) -> _Articles:
    table = read_table(inputs.paths[0], inputs.options) if len(inputs.paths) == 1 else None
    if table is None:
        if len(inputs.paths) > 1 or any(path.is_dir() for path in inputs.paths):
            inputs.notify("this is a new workbook; to keep a table's own columns, index it alone")
        rows = [[entry[name] for name in _OWN_COLUMNS] for entry in documents]
        return _new_sheet(_OWN_COLUMNS, rows, inputs)
    if table.sheet is None:
        return _new_sheet(table.header, [[*map(_typed, cells)] for _, cells in table.rows], inputs)
    with inputs.paths[0].expanduser().open("rb") as raw:
        content = decompressed(raw)[1].read()
    stream, place = io.BytesIO(content), table.sheet
    if zipfile.is_zipfile(stream) and (package := Package(stream)).is_plain_xlsx():
        part = package.sheet_part(place)
    else:
        inputs.notify(
            f"{inputs.paths[0].name} cannot be kept whole, so this is a new workbook with the "
            "values of its sheets; to keep formats and pictures, save it as .xlsx first"
        )
        sheets = {
            sheet.name: list(rows)
            for sheet in calamine.CalamineWorkbook.from_filelike(
                io.BytesIO(content)
            ).sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            for _, rows in workbook_sheets(io.BytesIO(content), sheet.name)
        }
        package = _plain_workbook(sheets, inputs)
        part = f"xl/worksheets/sheet{[*sheets].index(place) + 1}.xml"
    numbers = [table.header_row, *(number for number, _ in table.rows)]
    return _Articles(package, part, table.header, numbers)


def _new_sheet(header: list[str], rows: list[list[Any]], inputs: Inputs) -> _Articles:
    package = _plain_workbook({"Articles": [*enumerate([header, *rows], 1)]}, inputs)
    return _Articles(package, package.sheet_part("Articles"), header, range(1, len(rows) + 2))


def _plain_workbook(sheets: Mapping[str, list[Row]], inputs: Inputs) -> Package:
    content, count_cut = io.BytesIO(), 0
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        dates = {kind: workbook.add_format({"num_format": f}) for kind, f in _DATE_FORMATS.items()}
        for name, rows in sheets.items():
            is_allowed = re.fullmatch(r"(?!')[^][:*?/\\]{1,31}(?<!')", name)
            sheet = workbook.add_worksheet(name if is_allowed else None)
            sheet.freeze_panes(1, 0)
            for number, cells in rows:
                for column, value in enumerate(cells):
                    if isinstance(value, int | float):
                        sheet.write(number - 1, column, value)
                    elif type(value) in dates and not getattr(value, "tzinfo", None):
                        sheet.write_datetime(number - 1, column, value, dates[type(value)])
                    elif value is not None and (text := str(value)):
                        count_cut += len(text) > MAX_CHARACTERS
                        style = bold if number == 1 else None
                        sheet.write_string(number - 1, column, cell_text(text), style)
            sheet.autofit(320)
    if count_cut:
        inputs.notify(f"cells cut to Excel's {MAX_CHARACTERS:,} characters: {count_cut:,}")
    return Package(content)


def _typed(cell: Any) -> Any:
    """Years and PMIDs of a text file become numbers. 007 and long ids would not survive that."""
    return int(cell) if isinstance(cell, str) and _PLAIN_INTEGER.fullmatch(cell) else cell


def _add_headings(articles: _Articles, documents: list[Document]) -> None:
    wanted: list[tuple[str, str, Callable[[Document], str]]] = [
        ("Suggested headings", "headings", heading_text),
        ("Suggested heading ids", "headings", itemgetter("ui")),
        *((f"Suggested {called}s", kind, itemgetter("name")) for kind, called in LISTS.items()),
    ]
    columns = {
        name: ["; ".join(map(text, entry[kind])) for entry in documents]
        for name, kind, text in wanted
        if all(kind in entry for entry in documents)
    }
    if any(entry["warning"] for entry in documents):
        columns["Warning"] = [WARNINGS.get(entry["warning"], "") for entry in documents]
    taken = {name.lower() for name in articles.header}
    columns = {_unused(name, taken): values for name, values in columns.items()}
    add_columns(articles.package, articles.sheet_part, articles.row_numbers, columns)


def _unused(name: str, taken: set[str]) -> str:
    return _unused(f"{name} (new)", taken) if name.lower() in taken else name


def _with_reasons(document: Document) -> Iterator[Document]:
    """Each heading, with its star and its qualifiers below it, and then the other suggestions."""
    for heading in document["headings"]:
        yield heading
        if heading.get("major"):
            starred = {"name": f"*{heading['name']}", "reason": heading.get("major_reason")}
            yield heading | starred | {"score": heading.get("major_score") or heading["score"]}
        for qualifier in heading.get("qualifiers") or ():
            yield qualifier | {"name": f"{heading['name']}/{qualifier['name']}"}
    for kind, called in LISTS.items():
        yield from (e | {"name": f"{e['name']} [{called}]"} for e in document.get(kind, ()))


def _add_reasons(articles: _Articles, documents: list[Document]) -> None:
    package = articles.package
    sheet = package.part(part := package.add_sheet("Reasons"))
    view = add(add(sheet, "sheetViews"), "sheetView", workbookViewId=0)
    add(view, "pane", ySplit=1, topLeftCell="A2", activePane="bottomLeft", state="frozen")
    rows, bold = add(sheet, "sheetData"), add_style(package, b={})
    header = add(rows, "row", r=1)
    for column, (name, width) in enumerate(_REASON_WIDTHS.items(), 1):
        add_cell(header, column, name, bold)
        set_width(sheet, column, width)
    styles = {6: add_style(package, 2), 8: add_style(package, u={}, color={"rgb": "FF1F5FA8"})}
    links: dict[int, str] = {}  # By row.
    count_rows = 1
    for source_row, entry in zip(articles.row_numbers[1:], documents, strict=True):
        for heading in _with_reasons(entry):
            count_rows += 1
            if (link := concept_link(heading["ui"] or "")) and len(links) < _MAX_LINKS - 1:
                links[count_rows] = link
            cells = [
                source_row,
                _typed(entry["id"]),
                entry["title"],
                heading["name"],
                heading["ui"],
            ]
            cells += [round(heading["score"], 3), heading.get("reason"), link]
            row = add(rows, "row", r=count_rows)
            for column, value in enumerate(cells, 1):
                add_cell(row, column, value, styles.get(column))
    add(sheet, "autoFilter", ref=f"A1:H{count_rows}")
    if links:
        listing = add(sheet, "hyperlinks")
        ids = {
            link: package.link(part, "hyperlink", link, TargetMode="External")
            for link in dict.fromkeys(links.values())
        }
        for number, link in links.items():
            add(listing, "hyperlink", ref=f"H{number}").set(LINK_ID, ids[link])
