"""Records written as lines of `TAG - value`, as MEDLINE text and RIS are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import IO

from citemesh.readers import limits
from citemesh.readers.cleaning import without_colours
from citemesh.readers.fields import overridden
from citemesh.readers.format import CHUNK_BYTES, Chunk, ReadOptions
from citemesh.readers.items import Record
from citemesh.readers.text import as_text

Tags = dict[str, list[str]]


def split_before(stream: IO[bytes], marker: str) -> Iterator[Chunk]:
    """Chunks of text, cut only before a line that starts with the marker."""
    text, pending, first_line = as_text(stream), "", 1
    while block := text.read(CHUNK_BYTES):
        if (cut := pending.rfind(f"\n{marker}")) > 0:
            yield Chunk(pending[: cut + 1], first_line)
            first_line += pending.count("\n", 0, cut + 1)
            pending = pending[cut + 1 :]
        limits.check_record_size(len(pending), f"a record after line {first_line}")
        pending += block
    yield Chunk(pending, first_line)


def tagged_records(
    chunk: Chunk, tag_line: re.Pattern[str], first_tag: str
) -> Iterator[tuple[int, Tags, list[str]]]:
    """Each record's line, its values by tag, and its tags in order.

    `tag_line` matches from a line break to the start of a value.
    """
    text = "\n" + without_colours(chunk.content).replace("\ufeff", "").replace("\xa0", " ")
    # A word processor turns the hyphen after a tag into a dash.
    before, *pieces = tag_line.split(re.sub(r"(\n[A-Z][A-Z\d ]{3})[\u2013\u2014]", r"\1-", text))
    line = start = chunk.first_line + before.count("\n")
    tags: Tags = {}
    order: list[str] = []
    for tag, value in zip(pieces[::2], pieces[1::2], strict=True):
        if tag == first_tag:
            if tags:
                yield start, tags, order
            start, tags, order = line, {}, []
        line += 1 + value.count("\n")
        order.append(tag)
        if tag in tags:
            tags[tag].append(value)
        else:
            tags[tag] = [value]
    if tags:
        yield start, tags, order


def first_value(tags: Tags, *names: str) -> str:
    return next((value for name in names for value in tags.get(name, ()) if value.strip()), "")


def as_chosen(record: Record, tags: Mapping[str, Sequence[str]], options: ReadOptions) -> Record:
    """Apply --column, whose columns are tags here, and drop the labels if they are unwanted."""
    if options.columns:
        fields = {
            field: [" ".join(value.split()) for n in names for value in tags.get(n.upper(), ())]
            for field, names in options.columns.items()
        }
        record = overridden(record, {k: v for k, v in fields.items() if v}, options.columns)
    return record if options.with_labels else record._replace(headings=())
