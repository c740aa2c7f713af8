"""citemesh's own format: one JSON object a line."""

import json
from collections.abc import Iterator
from typing import IO

from citemesh.errors import InputError
from citemesh.readers.fields import FIELDS, record_from_fields
from citemesh.readers.format import CHUNK_BYTES, Chunk, Context, Format
from citemesh.readers.items import Record


def recognises(head: bytes, context: Context) -> bool:
    return head.decode("utf-8-sig", "ignore").lstrip().startswith("{")


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    first_line = 1
    while lines := stream.readlines(CHUNK_BYTES):
        yield Chunk(lines, first_line)
        first_line += len(lines)


def parse(chunk: Chunk, context: Context) -> Iterator[Record]:
    for number, line in enumerate(chunk.content, chunk.first_line):
        if line.strip():
            try:
                yield record_from_fields(_fields(line), context.options.with_labels)
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None


def _fields(line: bytes) -> dict[str, object]:
    try:
        entry = json.loads(line)
    except ValueError as error:
        cause = getattr(error, "msg", "not UTF-8")
        raise InputError(f"not valid JSON ({cause}); write one whole object a line") from None
    fields = {key.strip().lower(): entry[key] for key in entry} if isinstance(entry, dict) else {}
    if fields.keys().isdisjoint(FIELDS):
        raise InputError('not a record; write an object with "title" or "abstract"')
    return fields


FORMAT = Format("JSON Lines", recognises, parse, split, looseness=1)
