"""What an .xlsx sheet's XML says and calamine does not. Other workbooks have nothing to report."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree

from citemesh.readers import limits
from citemesh.runtime.errors import InputError

_FILLED_CELL = re.compile(rb'\br="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)>\s*+<(?!/)')
_FORMULA_CELL = re.compile(
    rb'\br="([A-Z]{1,3})(\d{1,9})"([^<>]*+)>\s*+<(?:\w+:)?f\b[^<>]*+>'
    rb"(?:[^<]*+</(?:\w+:)?f>)?\s*+(?:<(?:\w+:)?v\b[^<>]*+>([^<]*+))?"
)


def check_extent(workbook: IO[bytes], sheet: str) -> None:
    """A sheet is held as a full rectangle, so one stray value far away can exhaust memory."""
    width = height = count_filled = 0
    corner = b""
    for block in _sheet_blocks(workbook, sheet):
        if cells := _FILLED_CELL.findall(block):
            columns, rows = zip(*cells, strict=True)
            if (last := max(map(_column_number, {*columns}))) > width:
                width, corner = last, next(c for c in columns if _column_number(c) == last)
            height, count_filled = max(height, *map(int, {*rows})), count_filled + len(cells)
    limit = min(limits.SHEET_CELLS, max(limits.SHEET_ALLOWANCE_CELLS, 100 * count_filled))
    if width * height > limit:
        raise InputError(
            f"the values of the sheet {sheet!r} reach to cell {corner.decode()}{height}, past the "
            f"limit of {limit:,} cells; clear any stray ones, or copy the table to a new workbook"
        )


def formulas_without_values(workbook: IO[bytes], sheet: str) -> Iterator[tuple[int, int, str]]:
    """Each one's row and column, from 1, and its name. Only spreadsheet programs compute them."""
    # XlsxWriter stores 0 for every formula, and asks for them all to be computed on opening.
    zero_is_unknown = b'fullCalcOnLoad="1"' in _part(workbook, "xl/workbook.xml")
    for block in _sheet_blocks(workbook, sheet):
        for found in _FORMULA_CELL.finditer(block) if re.search(rb"[<:]f[ >/]", block) else ():
            column, row, attributes, value = found.groups()
            is_empty_text = value is not None and b't="str"' in attributes
            if not (value or is_empty_text) or (value == b"0" and zero_is_unknown):
                yield int(row), _column_number(column), (column + row).decode()


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**n for n, code in enumerate(reversed(letters)))


def _part(workbook: IO[bytes], name: str) -> bytes:
    if not zipfile.is_zipfile(workbook):
        return b""
    with zipfile.ZipFile(workbook) as archive:
        return archive.read(name) if name in archive.namelist() else b""


def _sheet_blocks(workbook: IO[bytes], sheet: str) -> Iterator[bytes]:
    """The sheet's XML, cut between rows."""
    try:
        sheets = ElementTree.fromstring(_part(workbook, "xl/workbook.xml"))
        links = ElementTree.fromstring(_part(workbook, "xl/_rels/workbook.xml.rels"))
    except ElementTree.ParseError:
        return
    ids = {
        value
        for entry in sheets.iterfind(".//{*}sheet")
        for key, value in entry.items()
        if entry.get("name") == sheet and key.endswith("}id")
    }
    targets = tuple(link.get("Target", "").lstrip("/") for link in links if link.get("Id") in ids)
    with zipfile.ZipFile(workbook) as archive:
        for name in archive.namelist():
            if name in targets or name.removeprefix("xl/") in targets:
                with archive.open(name) as xml:
                    rest = b""
                    while block := xml.read(1 << 20):
                        rows, _, rest = (rest + block).rpartition(b"row>")
                        limits.check_record_size(len(rest), "a row")
                        yield rows
                    yield rest
