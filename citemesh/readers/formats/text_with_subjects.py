"""A text and the file of its subjects, which `readers.subject_files` has joined."""

from collections.abc import Iterator

from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.formats import plain_text
from citemesh.readers.items import Heading, Record
from citemesh.readers.labels import parse_heading

_MARK = b"\0subjects\0"


def joined(text: bytes, subjects: bytes) -> bytes:
    return _MARK + subjects + _MARK + text


def recognises(head: bytes, context: Context) -> bool:
    return head.startswith(_MARK)


def parse(chunk: Chunk, context: Context) -> Iterator[Record]:
    _, subjects, text = chunk.content.split(_MARK, 2)
    lines = subjects.decode("utf-8-sig").splitlines() if context.options.with_labels else []
    headings = [_heading(line) for line in lines if line.strip()]
    for record in plain_text.parse(Chunk(text), context):
        yield record._replace(headings=headings)


def _heading(line: str) -> Heading:
    """A label, or a URI and its label. A notation or a score may follow."""
    first, *rest = line.strip().split("\t")
    heading = parse_heading(first)
    return parse_heading(f"{first} {rest[0]}") if rest and heading.descriptor_ui else heading


FORMAT = Format("text with a .tsv or .key file", recognises, parse, looseness=-2)
