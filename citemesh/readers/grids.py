"""The cells of delimited text, workbooks and Parquet files, before any meaning is given to them."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from citemesh.readers import limits, xlsx
from citemesh.runtime.errors import InputError

DELIMITERS = ",\t;|"
PARQUET_MAGIC = b"PAR1\x15"  # With the first byte of what follows, since PAR1 is also a protein.

Row = tuple[int, Sequence[Any]]  # Its number as a spreadsheet shows it, and its cells.


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if not all(map(is_blank, row[1])))


def delimited_rows(lines: Iterable[str], delimiter: str, widest: int = 0) -> Iterator[Row]:
    """Many programs write tab-separated text without quoting, so there a quote may be just text.

    Give the `widest` row's number of cells if no header shows it.
    """
    lines = iter(lines)
    row_lines: list[str] = []
    put_back: list[str] = []  # The next line is last.
    number = width = 0

    def is_whole_row(line: str) -> bool:
        return delimiter == "\t" and line.count("\t") + 1 == widest > 1

    def watched() -> Iterator[str]:
        size = 0
        while line := put_back.pop() if put_back else next(lines, ""):
            size = size + len(line) if row_lines else len(line)
            limits.check_record_size(size, "a row")
            row_lines.append(line)
            if len(row_lines) > 1 and is_whole_row(line) and is_whole_row(row_lines[0]):
                raise csv.Error("a quote would swallow the next row")
            yield line

    def new_reader() -> Iterator[list[str]]:
        return csv.reader(watched(), delimiter=delimiter, skipinitialspace=True, strict=True)

    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    reader = new_reader()
    while True:
        number += 1
        row_lines.clear()
        try:
            cells = next(reader, None)
            if cells is None:
                return
            is_unquoted = (
                delimiter == "\t" and len(cells) < widest and any("\t" in cell for cell in cells)
            )
        except csv.Error as error:
            following = "".join(line for line in row_lines[1:] if line.strip())
            is_cut = "end of data" in str(error) and not row_lines[0].endswith("\n")
            is_unquoted = delimiter == "\t" and not is_cut and "\t" in (following or "\t")
            if not is_unquoted:
                raise InputError(
                    f"row {number} has a quotation mark that is not closed where the cell ends; "
                    "if the file is cut short, export it again, or else double that mark"
                ) from None
        if is_unquoted:
            put_back += reversed(row_lines[1:])
            del row_lines[1:]
            cells, reader = row_lines[0].rstrip("\n").split("\t"), new_reader()
        assert cells is not None
        if len(cells) < width and not row_lines[-1].endswith("\n") and "".join(cells).strip("` "):
            raise InputError(
                f"the file stops in the middle of row {number}, as if cut short; "
                "export it again, or end that row with a line break"
            )
        width, widest = len(cells), max(widest, len(cells))
        yield number, cells


def is_workbook(head: bytes, suffix: str) -> bool:
    """Word files come in the same two containers."""
    if head.startswith(b"PK\x03\x04"):
        return b"xl/" in head or b"opendocument.spreadsheet" in head or suffix == ".xlsx"
    return head.startswith(b"\xd0\xcf\x11\xe0") and suffix != ".doc"


def workbook_sheets(stream: IO[bytes], wanted: str | None) -> Iterator[tuple[str, Iterator[Row]]]:
    """The sheet that is wanted, or else every visible one."""
    import python_calamine as calamine

    content = io.BytesIO(stream.read())
    if zipfile.is_zipfile(content):
        parts = zipfile.ZipFile(content).infolist()
        limits.check_expansion(len(content.getbuffer()), sum(part.file_size for part in parts))
    content.seek(0)
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(content)
        sheets = [s for s in workbook.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
        if wanted is not None:
            names = [s.name for s in sheets if s.name.strip().lower() == wanted.strip().lower()]
            if not names:
                choices = ", ".join(sheet.name for sheet in sheets)
                raise InputError(f"there is no sheet {wanted!r}; give --sheet one of: {choices}")
        for name in names:
            xlsx.check_extent(content, name)
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            yield name, enumerate(sheet.to_python(skip_empty_area=False), 1)
    except calamine.CalamineError as error:
        raise InputError(
            f"the workbook is damaged or has a password ({error}); save it again as plain .xlsx"
        ) from None


def parquet_rows(stream: IO[bytes]) -> Iterator[Row]:
    """The column names are row 1, as they would be in a spreadsheet."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    content = stream if stream.seekable() else io.BytesIO(stream.read())
    try:
        file = pq.ParquetFile(content)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.check_expansion(
            content.seek(0, io.SEEK_END), sum(group.total_byte_size for group in groups)
        )
        yield 1, file.schema_arrow.names
        number = 2
        for batch in file.iter_batches(1024):
            columns = map(_values, batch.columns)
            yield from enumerate(zip(*columns, strict=True), number)
            number += len(batch)
    except pa.ArrowException as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"the file is cut short or damaged ({cause}); write it again") from None


def _values(column: Any) -> list[Any]:
    try:
        return list(column.to_pylist())
    except ValueError, OverflowError:  # Python's dates hold no nanoseconds, and no year 0.
        return list(column.cast("string").to_pylist())
