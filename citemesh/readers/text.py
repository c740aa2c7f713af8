"""Text files, which are UTF-8 with any line ends."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import IO

from citemesh.readers import limits
from citemesh.readers.format import CHUNK_BYTES

NOT_UTF8 = 'the text is not in UTF-8; save it as UTF-8 (in Excel, as "CSV UTF-8" or as a workbook)'


@lru_cache(maxsize=1)
def head_text(head: bytes) -> str:
    """Enough to tell a format by. A wrong encoding is reported when the file is read."""
    return head.removeprefix(codecs.BOM_UTF8).decode("utf-8", "replace").lstrip()


class _NonClosingWrapper(io.TextIOWrapper):
    def close(self) -> None:
        """The stream belongs to the caller, who still asks it how far the reading has got."""


def as_text(stream: IO[bytes]) -> IO[str]:
    return _NonClosingWrapper(stream, encoding="utf-8-sig")


def lines_of(stream: IO[bytes]) -> Iterator[str]:
    readline, longest = as_text(stream).readline, limits.RECORD_BYTES
    while line := readline(longest + 1):
        if len(line) > longest:
            limits.check_record_size(len(line), "a line")
        yield line


def line_blocks(stream: IO[bytes], size: int) -> Iterator[bytes]:
    """Blocks of whole lines, for Arrow to parse."""
    while block := stream.read(size):
        rest = stream.readline(limits.RECORD_BYTES + 1)
        limits.check_record_size(len(rest), "a line")
        yield block + rest


def in_chunks[Entry](
    entries: Iterable[Entry], size_of: Callable[[Entry], int]
) -> Iterator[list[Entry]]:
    chunk, size = [], 0
    for entry in entries:
        chunk.append(entry)
        size += size_of(entry)
        if size >= CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
