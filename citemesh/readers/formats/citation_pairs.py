"""iCite's Open Citation Collection: a table of `citing,referenced`, both PMIDs."""

import re
from collections.abc import Iterator
from typing import IO

import pyarrow as pa

from citemesh.readers import columnar
from citemesh.readers.batches import Rows
from citemesh.readers.columns import plain_name
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.text import line_blocks

_COLUMNS = {
    **dict.fromkeys(("citing", "citingpmid"), "citing_pmid"),
    **dict.fromkeys(("referenced", "referencedpmid", "cited", "citedpmid"), "cited_pmid"),
}
_TYPES = {"citing_pmid": pa.int32(), "cited_pmid": pa.int32()}


def _header(head: bytes) -> tuple[list[str], str, int] | None:
    """The columns' names, the delimiter, and where the rows begin."""
    for line in re.finditer(rb"[^\r\n]+", head[:1000]):
        text = line[0].decode("utf-8", "replace")
        if "citing" in text.lower() and (delimiter := re.search("[,;\t]", text)):
            cells = enumerate(text.split(delimiter[0]))
            names = [_COLUMNS.get(plain_name(cell), f"unused {place}") for place, cell in cells]
            if all(names.count(name) == 1 for name in _TYPES):
                return names, delimiter[0], line.end()
    return None


def recognises(head: bytes, context: Context) -> bool:
    return _header(head) is not None


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    header = None
    for block in line_blocks(stream, columnar.BLOCK_BYTES):
        if not header and (header := _header(block)):
            block = block[header[2] :]
        if block and not block.isspace():
            yield Chunk((header, block))


def parse(chunk: Chunk, context: Context) -> Iterator[Rows]:
    (names, delimiter, _), block = chunk.content
    yield Rows("citation_pair", columnar.parse_columns(block, names, _TYPES, delimiter=delimiter))


FORMAT = Format("iCite citation pairs", recognises, parse, split, looseness=7, is_columnar=True)
