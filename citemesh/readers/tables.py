"""Tables of articles: finding the header, and making a record of each row below it."""

import contextlib
import io
import re
from collections.abc import Iterator, Sequence
from itertools import batched, chain, islice
from typing import IO, Any, NamedTuple

from citemesh.readers import columns, grids, limits, xlsx
from citemesh.readers.columns import ESSENTIAL_FIELDS, Chosen, Places
from citemesh.readers.fields import build_record, fields_at
from citemesh.readers.format import Chunk, Context, ReadOptions
from citemesh.readers.grids import Row
from citemesh.readers.items import Notice, Record, Rejection, tidy
from citemesh.readers.odd_ids import OddIds
from citemesh.readers.sources import HEAD_BYTES
from citemesh.readers.text import head_text, in_chunks, lines_of
from citemesh.runtime.errors import InputError

HEADER_SEARCH_ROWS = 30
_LONGEST_COLUMN_NAME = 200
_CHECKED_ROWS = 500
_UNIT = re.compile(
    r" *(?:-|[(\[](?:\w{1,2}|%|text|number|yyyy|years?|count)[)\]]) *", re.IGNORECASE
)
_TOTALS = re.compile(r"\s*(?:grand )?(?:totals?|sum):?\s+\d[\d\s.,]*", re.IGNORECASE)
# The sheet of reasons that `predict` adds to a workbook has titles too, but is no list of articles.
_REASONS_COLUMNS = {"heading", "meshid", "score", "reason"}


class Table(NamedTuple):
    header: list[str]
    header_row: int  # Numbered from 1, as a spreadsheet shows it.
    # Each with its number and as many cells as the header. Row i is the file's i-th record.
    rows: Iterator[Row]
    places: Places
    sheet: str | None = None
    notices: Sequence[Notice] = ()  # What was passed over. Complete once the rows are read.


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    table = open_table(stream, context)
    rows = ((number, fields_at(table.places, cells)) for number, cells in table.rows)
    yield from map(Chunk, in_chunks(rows, _size))
    yield from map(Chunk, table.notices)


def parse(chunk: Chunk, context: Context) -> Iterator[Record | Notice | Rejection]:
    if isinstance(chunk.content, Notice):
        yield chunk.content
        return
    odd_ids = OddIds()
    for number, fields in chunk.content:
        try:
            record = build_record(fields, context.options.with_labels, odd_ids.faults)
        except InputError as error:
            raise InputError(f"row {number}: {error}") from None
        yield odd_ids.checked(record, f"row {number}")
    yield from odd_ids.notices()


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


def open_table(stream: IO[bytes], context: Context) -> Table:
    if isinstance(stream, io.BufferedReader) and not stream.seekable():
        head = stream.peek(HEAD_BYTES)
    else:
        head = stream.read(HEAD_BYTES)
        stream.seek(0)
    chosen = context.options.columns
    if head.startswith(grids.PARQUET_MAGIC):
        return _below_header(grids.parquet_rows(stream), chosen, [], search_rows=1)
    if grids.is_workbook(head, context.suffix):
        return _articles_sheet(io.BytesIO(stream.read()), context.options)
    rows = grids.delimited_rows(lines_of(stream), best_delimiter(head, chosen))
    return _below_header(rows, chosen, [], is_delimited=True)


def _articles_sheet(stream: IO[bytes], options: ReadOptions) -> Table:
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
    headers = {
        name: [{*map(columns.plain_name, cells)} for _, cells in sheets[name][:HEADER_SEARCH_ROWS]]
        for name in names
    }
    names = [n for n in names if not any(row >= _REASONS_COLUMNS for row in headers[n])] or names
    indexed = [n for n in names if any(f"{columns.SUGGESTIONS_COLUMN}s" in r for r in headers[n])]
    if len(names) > 1 and len(indexed) != 1:
        raise InputError(
            f"the articles could be on any of the sheets {', '.join(names)}; name one with --sheet"
        )
    name = (indexed or names)[0]
    notices = [
        Notice(f"read the sheet {name!r}, which has suggestions; for {other!r}, give --sheet")
        for other in names
        if other != name
    ]
    table = _below_header(iter(sheets[name]), options.columns, notices)
    read = {place + 1 for found in table.places.values() for place in found}
    for row, column, cell in xlsx.formulas_without_values(stream, name):
        if row == table.header_row or (row > table.header_row and column in read):
            raise InputError(
                f"the formula in cell {cell} of the sheet {name!r} has no stored value; "
                "open the workbook in Excel or LibreOffice, recalculate it and save it"
            )
    return table._replace(sheet=name)


def _below_header(
    rows: Iterator[Row],
    chosen: Chosen,
    notices: list[Notice],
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
    notices += [
        Notice(f"skipped row {row[0]}, which stands above the header: {_shown(row)}")
        for row, (_, count_filled) in zip(first_rows[:index], fits, strict=False)
        if count_filled >= fits[index][1] > 2  # Narrower rows are the table's title.
    ]
    notices += map(Notice, columns.unread_titles(header, places, chosen))
    body = _without_subheadings(chain(first_rows[index + 1 :], rows), places, notices)
    body = _fitted(body, header, is_delimited)
    body = _checked(_without_units_and_totals(body, notices), header, places, chosen)
    return Table(header, number, body, places, notices=notices)


def _without_subheadings(
    rows: Iterator[Row], places: Places, notices: list[Notice]
) -> Iterator[Row]:
    """A row of one cell that holds a phrase, in a column that is not for text."""
    is_for_text = any(0 in places.get(field, ()) for field in (*ESSENTIAL_FIELDS, "body"))
    for row in rows:
        if not is_for_text and len(row[1]) == 1 and len(str(row[1][0]).split()) > 2:
            notices.append(Notice(f"skipped row {row[0]}, taken for a subheading: {_shown(row)}"))
        else:
            yield row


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


def _without_units_and_totals(rows: Iterator[Row], notices: list[Notice]) -> Iterator[Row]:
    row = next(rows, None)
    if row and all(grids.is_blank(cell) or _UNIT.fullmatch(str(cell)) for cell in row[1]):
        notices.append(Notice(f"skipped row {row[0]}, taken for units: {_shown(row)}"))
        row = next(rows, None)
    for following in rows:
        assert row
        yield row
        row = following
    if row and _TOTALS.fullmatch("\t".join(str(cell) for cell in row[1] if cell is not None)):
        notices.append(Notice(f"skipped row {row[0]}, taken for totals: {_shown(row)}"))
    elif row:
        yield row


def _shown(row: Row) -> str:
    return tidy(columns.listed(row[1]))


def _checked(
    rows: Iterator[Row], header: list[str], places: Places, chosen: Chosen
) -> Iterator[Row]:
    """The same rows, unless text in them would go unread."""
    names = [columns.plain_name(name) for name in header]
    same_named = [
        (place, other)
        for field, (place, *_) in places.items()
        for other, name in enumerate(names)
        if name == names[place] and other != place and field not in (*chosen, "links")
    ]
    for number, batch in enumerate(batched(rows, _CHECKED_ROWS, strict=False)):
        sample = [cells for _, cells in batch]
        for place, other in same_named:
            if any(cells[place] != cells[other] for cells in sample):
                raise InputError(f"two columns are named {header[place]!r}; rename one")
        if not number or len(batch) >= columns.SAMPLE_ROWS:
            columns.check_no_text_is_missed(header, sample, chosen)
        yield from batch
