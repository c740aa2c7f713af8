"""Bytes as text: UTF-8, UTF-16 or Windows-1252 (which includes Latin-1), with any line ends."""

import io
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import IO

from charset_normalizer import from_bytes

from citemesh.readers import limits
from citemesh.readers.format import CHUNK_BYTES, Chunk, Context

NOT_UTF8 = (
    "the text is not all in one of UTF-8, UTF-16 and Windows-1252; "
    'save it as UTF-8 (in Excel, as "CSV UTF-8" or as a workbook)'
)
_SAMPLE_BYTES = 8 << 20


def _encoding(sample: bytes) -> str:
    # With one character to judge, validity decides. Left to judge more, the library takes some
    # UTF-8 that is rich in symbols for Windows-1252.
    best = from_bytes(
        sample,
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    return best.encoding if best and best.encoding != "utf_8" else "utf_8_sig"


def _whole_characters(start: bytes) -> bytes:
    """A file's first bytes may end inside a character."""
    ends = range(len(start) & ~1, 0, -2)
    return start[: next((end for end in ends if start[end - 1] < 0x80), 0)]


def decoded(content: bytes) -> str:
    return content.decode(_encoding(content))


@lru_cache(maxsize=1)
def head_text(head: bytes) -> str:
    """Enough to tell a format by. A wrong encoding is reported when the file is read."""
    text = head.decode(_encoding(_whole_characters(head)), "replace")
    return text.replace("\ufeff", "").lstrip()


class _NonClosingReader(io.BufferedReader):
    def close(self) -> None:
        """The stream belongs to the caller, who still asks it how far the reading has got."""


def as_text(stream: IO[bytes]) -> IO[str]:
    buffered = _NonClosingReader(stream, _SAMPLE_BYTES)  # type: ignore[arg-type]
    sample = buffered.peek()
    is_all = len(sample) < _SAMPLE_BYTES
    return io.TextIOWrapper(buffered, _encoding(sample if is_all else _whole_characters(sample)))


def lines_of(stream: IO[bytes]) -> Iterator[str]:
    readline, longest = as_text(stream).readline, limits.RECORD_BYTES
    while line := readline(longest + 1):
        if len(line) > longest:
            limits.check_record_size(len(line), "a line")
        yield line.lstrip("\ufeff")  # Files joined end to end keep their byte order marks.


def line_chunks(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    """For a format whose every line stands alone."""
    first_line = 1
    for lines in in_chunks(lines_of(stream), len):
        yield Chunk(lines, first_line)
        first_line += len(lines)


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
