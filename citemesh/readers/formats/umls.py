"""The UMLS Metathesaurus: MRCONSO.RRF, MRREL.RRF and MRSTY.RRF. SQL picks the rows to keep."""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple

import pyarrow as pa

from citemesh.readers import columnar, limits
from citemesh.readers.batches import Rows
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.text import line_blocks


class _Layout(NamedTuple):
    kind: str
    opening: bytes  # What follows the first concept id.
    columns: str
    wanted: str


_LAYOUTS = [
    _Layout(
        "umls_name",
        rb"[A-Z]{3}\|[PSps]\|",
        "cui lat ts lui stt sui ispref aui saui scui sdui sab tty code str srl suppress cvf",
        "cui lat ts stt ispref sdui sab str suppress",
    ),
    _Layout(
        "umls_relation",
        rb"\w*\|\w*\|[A-Z]+\|C[A-Z]?\d+\|",
        "cui1 aui1 stype1 rel cui2 aui2 stype2 rela rui srui sab sl rg dir suppress cvf",
        "cui1 rel cui2 suppress",
    ),
    _Layout("umls_type", rb"T\d{3}\|", "cui tui stn sty atui cvf", "cui sty"),
]


def _layout(head: bytes) -> _Layout | None:
    start = rb"(?:\xef\xbb\xbf)?\s*C[A-Z]?\d+\|"
    return next((layout for layout in _LAYOUTS if re.match(start + layout.opening, head)), None)


def recognises(head: bytes, context: Context) -> bool:
    return _layout(head) is not None


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    """The files are in order of concept. Keeping each in one chunk lets SQL drop its repeats."""
    layout, pending = None, b""
    for block in line_blocks(stream, columnar.BLOCK_BYTES):
        layout = layout or _layout(block)
        if pending:
            last_concept = pending[pending.rfind(b"\n", 0, -1) + 1 :].partition(b"|")[0]
            rest = re.match(rb"(?:%b\|.*\n?)*+" % re.escape(last_concept), block)
            assert rest
            pending, block = pending + rest[0], block[rest.end() :]
            if not block and len(pending) < limits.RECORD_BYTES:
                continue
            yield Chunk((layout, pending))
        pending = block
    if pending:
        yield Chunk((layout, pending))


def parse(chunk: Chunk, context: Context) -> Iterator[Rows]:
    layout, block = chunk.content
    names = [*layout.columns.split(), "after_last_pipe"]
    wanted = dict.fromkeys(layout.wanted.split(), pa.string())
    table = columnar.parse_columns(block, names, wanted, delimiter="|", quote_char=False)
    yield Rows(layout.kind, table)


FORMAT = Format("UMLS RRF", recognises, parse, split, is_columnar=True)
