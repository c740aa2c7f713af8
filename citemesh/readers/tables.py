"""Tables of articles: finding the header, and making a record of each row below it."""

import contextlib
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from citemesh.errors import InputError
from citemesh.locations import StrPath
from citemesh.readers import columns, grids, limits
from citemesh.readers.columns import ESSENTIAL_FIELDS, Chosen, Places
from citemesh.readers.fields import build_record, fields_at
from citemesh.readers.format import Chunk, Context, ReadOptions
from citemesh.readers.grids import Row
from citemesh.readers.items import Record
from citemesh.readers.sources import HEAD_BYTES, decompressed, explained_damage
from citemesh.readers.text import head_text, in_chunks, lines_of

HEADER_SEARCH_ROWS = 30
_LONGEST_COLUMN_NAME = 200
_UNIT = re.compile(
    r" *(?:-|[(\[](?:\w{1,2}|%|text|number|yyyy|years?|count)[)\]]) *", re.IGNORECASE
)
_TOTALS = re.compile(r"\s*(?:grand )?(?:totals?|sum):?\s+\d[\d\s.,]*", re.IGNORECASE)


class Table(NamedTuple):
    header: list[str]
    header_row: int  # Numbered from 1, as a spreadsheet shows it.
    # Each with its number and as many cells as the header. Row i is the file's i-th record.
    rows: Iterator[Row]
    places: Places
    sheet: str | None = None


def read_table(path: StrPath, options: ReadOptions) -> Table | None:
    """A table file's header and rows, with the cells as they stand. None for any other file."""
    from citemesh.readers.formats import detect_format

    path = Path(path).expanduser()
    if not path.is_file():
        return None
    context = Context(path.name, options)
    try:
        with explained_damage(), path.open("rb") as raw:
            head, stream = decompressed(raw)
            try:
                if detect_format(head, context).split is not split:
                    return None
            except InputError:  # An archive, or a file whose fault the reader will report.
                return None
            table = _open_table(stream, context)
            return table._replace(rows=iter(list(table.rows)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    table = _open_table(stream, context)
    rows = ((number, fields_at(table.places, cells)) for number, cells in table.rows)
    return map(Chunk, in_chunks(rows, _size))


def parse(chunk: Chunk, context: Context) -> Iterator[Record]:
    for number, fields in chunk.content:
        try:
            yield build_record(fields, context.options.with_labels)
        except InputError as error:
            raise InputError(f"row {number}: {error}") from None


def _size(row: tuple[int, dict[str, list[Any]]]) -> int:
    size = sum(len(v) for values in row[1].values() for v in values if isinstance(v, str))
    limits.check_record_size(size, "a row")
    return size + 200


def sample_rows(head: bytes, delimiter: str) -> list[Row]:
    rows = []
    lines = io.StringIO(head_text(head), newline=None)
    with contextlib.suppress(InputError):  # The head may end inside a row.
        for row in islice(grids.filled(grids.delimited_rows(lines, delimiter)), HEADER_SEARCH_ROWS):
            rows.append(row)
    return rows


def header_fit(cells: Sequence[Any], chosen: Chosen) -> tuple[int, int]:
    """How like a header a row is: the fields that it names, then the cells that it fills."""
    names = [cell if isinstance(cell, str) else "" for cell in cells]
    places = columns.find_places([name[:_LONGEST_COLUMN_NAME] for name in names], chosen)
    count_fields = 0 if ESSENTIAL_FIELDS.isdisjoint(places) else len(places)
    return count_fields, sum(map(bool, names))


def best_delimiter(head: bytes, chosen: Chosen) -> str:
    def fit(delimiter: str) -> tuple[int, int]:
        rows = sample_rows(head, delimiter)
        best = max((header_fit(cells, chosen) for _, cells in rows), default=(0, 0))
        return best if best[0] else (0, len(rows[0][1]) if rows else 0)

    return max(grids.DELIMITERS, key=fit)


def _open_table(stream: IO[bytes], context: Context) -> Table:
    if isinstance(stream, io.BufferedReader) and not stream.seekable():
        head = stream.peek(HEAD_BYTES)
    else:
        head = stream.read(HEAD_BYTES)
        stream.seek(0)
    chosen = context.options.columns
    if head.startswith(grids.PARQUET_MAGIC):
        return _below_header(grids.parquet_rows(stream), chosen, search_rows=1)
    if grids.is_workbook(head, context.suffix):
        return _only_sheet(stream, context.options)
    rows = grids.delimited_rows(lines_of(stream), best_delimiter(head, chosen))
    return _below_header(rows, chosen, is_delimited=True)


def _only_sheet(stream: IO[bytes], options: ReadOptions) -> Table:
    sheets = {
        name: list(grids.filled(rows))
        for name, rows in grids.workbook_sheets(stream, options.sheet)
    }
    sheets = {name: rows for name, rows in sheets.items() if rows}
    if not sheets:
        raise InputError("the sheet is empty; check the file, or name another with --sheet")
    fits = {
        name: max(header_fit(cells, options.columns)[0] for _, cells in rows[:HEADER_SEARCH_ROWS])
        for name, rows in sheets.items()
    }
    names = [name for name in sheets if fits[name]] or [*sheets]
    if len(names) > 1:
        raise InputError(
            f"the articles could be on any of the sheets {', '.join(names)}; name one with --sheet"
        )
    return _below_header(iter(sheets[names[0]]), options.columns)._replace(sheet=names[0])


def _below_header(
    rows: Iterator[Row],
    chosen: Chosen,
    search_rows: int = HEADER_SEARCH_ROWS,
    is_delimited: bool = False,
) -> Table:
    rows = grids.filled(rows)
    first_rows = list(islice(rows, 2 * HEADER_SEARCH_ROWS))
    if not first_rows:
        raise InputError("the table is empty; export it again")
    fits = [header_fit(cells, chosen) for _, cells in first_rows[:search_rows]]
    index = fits.index(max(fits))
    # One stray word such as "Text" among the data does not make a header.
    if fits[index][0] <= 1 and any(count >= fits[index][1] for _, count in fits[:index]):
        index = max(range(index), key=lambda above: fits[above][1])
    number, cells = first_rows[index]
    header = ["" if cell is None else str(cell) for cell in cells]
    columns.check_present(header, chosen)
    if not fits[index][0]:
        raise InputError(
            f"no column is named title, abstract, PMID or DOI (found: {columns.listed(header)}); "
            "add a header row, or say which is which, as in --column abstract=NAME"
        )
    places = columns.find_places(header, chosen)
    body = _without_trimmings(_fitted(chain(first_rows[index + 1 :], rows), header, is_delimited))
    sample = list(islice(body, HEADER_SEARCH_ROWS))
    _check_unambiguous(header, places, sample, chosen)
    return Table(header, number, chain(sample, body), places)


def _fitted(rows: Iterator[Row], header: list[str], is_delimited: bool) -> Iterator[Row]:
    width = len(header)
    named_width = max(place for place, name in enumerate(header, 1) if name.strip())
    for number, cells in rows:
        if is_delimited and not all(map(grids.is_blank, cells[width:])):
            raise InputError(
                f"row {number} has {len(cells)} cells but the header has {width}; "
                "put quotation marks round any text that contains the separator"
            )
        # Files joined end to end repeat their header, and pasted ones may end in a code fence.
        if list(cells[:named_width]) != header[:named_width] and cells != ["```"]:
            yield number, [*cells[:width], *[""] * (width - len(cells))]


def _without_trimmings(rows: Iterator[Row]) -> Iterator[Row]:
    """Drop a row of units below the header, and a row of totals at the end."""
    row = next(rows, None)
    if row and all(grids.is_blank(cell) or _UNIT.fullmatch(str(cell)) for cell in row[1]):
        row = next(rows, None)
    for following in rows:
        assert row
        yield row
        row = following
    if row and not _TOTALS.fullmatch("\t".join(str(cell) for cell in row[1] if cell is not None)):
        yield row


def _check_unambiguous(header: list[str], places: Places, rows: list[Row], chosen: Chosen) -> None:
    names = [columns.plain_name(name) for name in header]
    for field, (place, *_) in places.items():
        twins = [other for other, name in enumerate(names) if name == names[place]]
        differ = any(cells[twin] != cells[place] for twin in twins[1:] for _, cells in rows)
        if differ and field not in chosen:
            raise InputError(f"two columns are named {header[place]!r}; rename one")
    columns.check_no_text_is_missed(header, [cells for _, cells in rows], chosen)
