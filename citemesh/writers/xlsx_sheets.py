"""Adding columns to a sheet of an .xlsx file, and cells to a row."""

import re
from collections.abc import Mapping, Sequence
from copy import deepcopy

from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from citemesh.runtime.errors import InputError
from citemesh.writers.xlsx_package import MAIN, WORKBOOK, Element, Package, add

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def cell_text(text: str) -> str:
    return _NOT_XML.sub(" ", text)[:MAX_CHARACTERS]


def add_cell(row: Element, column: int, value: str | float | None, style: str | None) -> Element:
    """Text that starts with = stays text."""
    cell = add(row, "c", r=f"{xl_col_to_name(column - 1)}{row.get('r')}", s=style or 0)
    if isinstance(value, int | float):
        add(cell, "v").text = str(value)
    elif value:
        cell.set("t", "inlineStr")
        text = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", cell_text(value))  # Excel's escape.
        add(add(cell, "is"), "t").text = text
    return cell


def add_style(package: Package, number_format: int = 0, **font_parts: dict[str, str]) -> str:
    """In the workbook's own typeface and size."""
    styles = package.part(*package.linked(WORKBOOK, "styles").values())
    fonts, formats = styles.find(f"{MAIN}fonts"), styles.find(f"{MAIN}cellXfs")
    font = add(fonts, "font")
    for tag, attributes in font_parts.items():
        add(font, tag, **attributes)
    font.extend(map(deepcopy, fonts[0].iterchildren(f"{MAIN}sz", f"{MAIN}name")))
    used = {"fillId": 0, "borderId": 0, "applyFont": 1, "applyNumberFormat": 1}
    add(formats, "xf", numFmtId=number_format, fontId=len(fonts) - 1, **used)
    for listing in (fonts, formats):
        listing.set("count", str(len(listing)))
    return str(len(formats) - 1)


def add_columns(
    package: Package, name: str, row_numbers: Sequence[int], columns: Mapping[str, Sequence[str]]
) -> None:
    """To the right of all that is filled. The first of `row_numbers` is the header's."""
    sheet, header_row = package.part(name), row_numbers[0]
    rows = _numbered_rows(sheet)
    tables = [*map(package.part, package.linked(name, "table").values())]
    last = _last_column(sheet, tables, header_row)
    if last + len(columns) > MAX_COLUMNS:
        raise InputError("the sheet has no free column on the right; write .csv instead")
    beside = [cell.get("s") for cell in rows[header_row] if len(cell)][-1]
    for number, values in zip(
        row_numbers, [[*columns], *zip(*columns.values(), strict=True)], strict=True
    ):
        row = rows[number]
        row.attrib.pop("spans", None)
        cells = {_corner(cell.get("r"))[1]: cell for cell in row.findall(f"{MAIN}c")}
        extensions = row.findall(f"{MAIN}extLst")
        for column, value in enumerate(values, last + 1):
            own_style = cells[column].get("s") if column in cells else None
            cells[column] = add_cell(
                row, column, value, beside if number == header_row else own_style
            )
        row[:] = [*(cells[column] for column in sorted(cells)), *extensions]
    for dimension in sheet.findall(f"{MAIN}dimension"):
        height, width = _corner(dimension.get("ref"))
        right = xl_col_to_name(max(width, last + len(columns)) - 1)
        dimension.set("ref", f"A1:{right}{max(height, *row_numbers)}")
    _widen_filters(sheet, tables, header_row, last, [*columns])
    drawings = [*map(package.part, package.linked(name, "drawing").values())]
    if _move_drawings(drawings, last, len(columns)):
        for column, (header, texts) in enumerate(columns.items(), last + 1):
            # Not wrapped: LibreOffice would draw the lines over each other in rows of one line.
            set_width(sheet, column, min(max(map(len, [header, *texts])) + 2, 150))


def set_width(sheet: Element, column: int, width: int) -> None:
    if (widths := sheet.find(f"{MAIN}cols")) is None:
        sheet.find(f"{MAIN}sheetData").addprevious(widths := add(sheet, "cols"))
    for span in list(widths):  # Excel refuses ranges that overlap.
        first, last = int(span.get("min")), int(span.get("max"))
        if first <= column <= last:
            widths.remove(span)
            for low, high in ((first, column - 1), (column + 1, last)):
                if low <= high:
                    add(widths, "col", **{**span.attrib, "min": low, "max": high})
    add(widths, "col", min=column, max=column, width=width, customWidth=1)
    widths[:] = sorted(widths, key=lambda span: int(span.get("min")))


def _corner(area: str) -> tuple[int, int]:
    """The last row and column, from 1."""
    row, column = xl_cell_to_rowcol(area.rpartition(":")[2])
    return row + 1, column + 1


def _numbered_rows(sheet: Element) -> dict[int, Element]:
    """A row or a cell that follows another may leave out its address."""
    rows, number = {}, 0
    for row in sheet.iter(f"{MAIN}row"):
        number, column = int(row.get("r", number + 1)), 0
        row.set("r", str(number))
        rows[number] = row
        for cell in row.iter(f"{MAIN}c"):
            cell.set("r", cell.get("r") or f"{xl_col_to_name(column)}{number}")
            column = _corner(cell.get("r"))[1]
    return rows


def _last_column(sheet: Element, tables: list[Element], header_row: int) -> int:
    merged = (area.get("ref") for area in sheet.iter(f"{MAIN}mergeCell"))
    areas = [
        *(cell.get("r") for cell in sheet.iter(f"{MAIN}c") if len(cell)),
        *(area for area in merged if _corner(area)[0] >= header_row),
        *(table.get("ref") for table in tables),
        *(line.findtext("{*}sqref") for line in sheet.iter("{*}sparkline")),
    ]
    return max(_corner(area)[1] for area in areas)


def _widen_filters(
    sheet: Element, tables: list[Element], header_row: int, last: int, names: list[str]
) -> None:
    """Sorting by a filter or an Excel table must move the added cells with their rows."""
    own_tables = [table for table in tables if table.get("tableType") in (None, "worksheet")]
    filters = [
        area for owner in (sheet, *own_tables) for area in owner.findall(f"{MAIN}autoFilter")
    ]
    for area in (*filters, *own_tables):
        start = area.get("ref", "A1").partition(":")[0]
        bottom, right = _corner(area.get("ref", "A1"))
        if (_corner(start)[0], right) == (header_row, last):
            area.set("ref", f"{start}:{xl_col_to_name(last + len(names) - 1)}{bottom}")
            for listing in area.findall(f"{MAIN}tableColumns"):
                for name in names:
                    free_id = max(int(column.get("id")) for column in listing) + 1
                    add(listing, "tableColumn", id=free_id, name=name)
                listing.set("count", str(len(listing)))


def _move_drawings(drawings: list[Element], last: int, count: int) -> bool:
    """Uncover the new columns. False if widening them would stretch a picture."""
    may_widen = True
    for start in (start for drawing in drawings for start in drawing.iter("{*}from")):
        edges = start.getparent().findall("*/{*}col")
        if edges and int(edges[0].text) >= last:
            for edge in edges:
                edge.text = str(int(edge.text) + count)
        elif edges and int(edges[-1].text) >= last:
            may_widen = False
    return may_widen
