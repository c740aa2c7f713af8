"""What a file format must provide."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import IO, Any, NamedTuple

from citemesh.readers import limits

# Small enough that a chunk's XML tree stays in the processor's cache.
CHUNK_BYTES = 1 << 19


@dataclass(frozen=True)
class ReadOptions:
    """The user's choices for files whose layout cannot be told from their content."""

    sheet: str | None = None
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    with_labels: bool = True

    @property
    def needs_every_record(self) -> bool:
        """Prediction reads without labels, and owes a result for each record in its place."""
        return not self.with_labels

    def suffix(self) -> str:
        """Tells apart the loads of one file under different choices."""
        return f" {self.sheet} {sorted(self.columns.items())}" if self.sheet or self.columns else ""


class Chunk(NamedTuple):
    """A piece of a file that can be parsed on its own, in another process."""

    content: Any
    first_line: int = 1


class Context(NamedTuple):
    file_name: str
    options: ReadOptions
    may_be_prose: bool = True  # False for a stray text file among files of other kinds.

    @property
    def suffix(self) -> str:
        """The file name's ending in lower case, without that of any compression."""
        return PurePath(re.sub(r"\.(gz|xz|bz2)$", "", self.file_name.lower())).suffix


def whole_file(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    content = stream.read(limits.RECORD_BYTES + 1)
    limits.check_record_size(len(content), "the document")
    yield Chunk(content)


class Format(NamedTuple):
    """A module of `citemesh.readers.formats` offers one of these as `FORMAT`."""

    name: str
    recognises: Callable[[bytes, Context], bool]  # Given the first bytes, decompressed.
    parse: Callable[[Chunk, Context], Iterable[tuple[Any, ...]]]
    split: Callable[[IO[bytes], Context], Iterator[Chunk]] = whole_file
    looseness: int = 0  # Formats that would accept more are asked later.
    is_columnar: bool = False  # Arrow does the parsing, so worker processes would only slow it.
