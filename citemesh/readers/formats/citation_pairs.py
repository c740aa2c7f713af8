"""iCite's Open Citation Collection: a table of `citing,referenced`, both PMIDs."""

import re
from collections.abc import Iterator
from typing import IO

import pyarrow as pa

from citemesh.readers import columnar
from citemesh.readers.batches import Rows
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.text import line_blocks

_COLUMN = rb' *"?(citing|referenced|cited)(?:[_ ]?pmid)?"? *'
_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*%b([,;\t])%b(?:[\r\n]|$)" % (_COLUMN, _COLUMN), re.IGNORECASE
)


def recognises(head: bytes, context: Context) -> bool:
    found = _HEADER.match(head)
    return bool(found and [found[1].lower(), found[3].lower()].count(b"citing") == 1)


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    header = None
    for block in line_blocks(stream, columnar.BLOCK_BYTES):
        if not header and (found := _HEADER.match(block)):
            header, block = (found[1].lower() == b"citing", found[2].decode()), block[found.end() :]
        if block and not block.isspace():
            yield Chunk((header, block))


def parse(chunk: Chunk, context: Context) -> Iterator[Rows]:
    (is_citing_first, delimiter), block = chunk.content
    types = {"citing_pmid": pa.int32(), "cited_pmid": pa.int32()}
    names = [*types] if is_citing_first else [*reversed(types)]
    yield Rows("citation_pair", columnar.parse_columns(block, names, types, delimiter=delimiter))


FORMAT = Format("iCite citation pairs", recognises, parse, split, is_columnar=True)
