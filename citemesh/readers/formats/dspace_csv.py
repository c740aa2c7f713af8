"""DSpace's metadata export: a column for each Dublin Core field and language."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import IO

from citemesh.readers import grids
from citemesh.readers.dublin_core import Statement, record_from_statements
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Record
from citemesh.readers.text import head_text, in_chunks, lines_of
from citemesh.runtime.errors import InputError

_TITLE_COLUMN = re.compile(
    r"(?:^|([,;\t|]))[ \"]*dc(?:terms)?\.title(?:\[[\w*-]*\])?[ \"]*(?:([,;\t|])|\r?$)",
    re.IGNORECASE | re.MULTILINE,
)
_COLUMN = re.compile(r"\w+\.([\w.]+)(?:\[(.*)\])?")
_AUTHORITY = re.compile(r"::.*::-?\d+$")  # "Curie, Marie::key::600"


def recognises(head: bytes, context: Context) -> bool:
    return bool(_TITLE_COLUMN.search(head_text(head)))


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    lines = dropwhile(lambda line: not _TITLE_COLUMN.search(line), lines_of(stream))
    first = next(lines, "")
    found = _TITLE_COLUMN.search(first)
    delimiter = (found and (found[1] or found[2])) or ","
    _, header = next(grids.delimited_rows([first], delimiter))
    names = [name.strip() for name in header]

    def entries() -> Iterator[list[tuple[str, str]]]:
        for number, cells in grids.filled(grids.delimited_rows(lines, delimiter)):
            if not all(map(grids.is_blank, cells[len(names) :])):
                raise InputError(
                    f"row {number + 1} has more cells than the header; "
                    "put quotation marks round any text that contains the separator"
                )
            # Files joined end to end repeat their header, and pasted ones may end in a code fence.
            if cells not in (header, ["```"]):
                yield [pair for pair in zip(names, cells, strict=False) if pair[1].strip()]

    return map(Chunk, in_chunks(entries(), lambda row: sum(len(cell) for _, cell in row)))


def parse(chunk: Chunk, context: Context) -> Iterator[Record]:
    for row in chunk.content:
        statements = [
            Statement(column[1].lower(), column[2] or "", _AUTHORITY.sub("", value.strip()))
            for name, cell in row
            if (column := _COLUMN.fullmatch(name))
            for value in cell.split("||")
        ]
        # The id "+" stands for an item yet to be made.
        own_id = next((cell.strip("+ ") for name, cell in row if name.lower() == "id"), "")
        yield record_from_statements(own_id, statements, context.options)


FORMAT = Format("DSpace CSV", recognises, parse, split, looseness=1)
