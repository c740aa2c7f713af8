"""A table of descriptor ids and names: an edition of MeSH without its terms and trees."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

from citemesh.readers import grids, tables
from citemesh.readers.columns import plain_name
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.identifiers import parse_descriptor_ui
from citemesh.readers.items import Descriptor, tidy
from citemesh.readers.mesh import edition_of
from citemesh.readers.text import lines_of
from citemesh.runtime.errors import InputError

_ID_COLUMNS = {"id", "ui", "uri", "descriptorui", "meshid", "meshui"}
_NAME_COLUMNS = {"name", "subject", "label", "labelen", "descriptorname", "heading"}
_OTHER_COLUMNS = {"scheme", "notation", ""}


class _Layout(NamedTuple):
    delimiter: str
    header: Sequence[str]
    id_place: int
    name_place: int


def _layout(head: bytes) -> _Layout | None:
    for delimiter in grids.DELIMITERS:
        for (_, header), (_, cells) in pairwise(tables.sample_rows(head[:2000], delimiter)):
            ids, names = _among(header, _ID_COLUMNS), _among(header, _NAME_COLUMNS)
            is_fit = len(ids) == len(names) == 1 and not tables.header_fit(header, {})[0]
            if is_fit and len(cells) == len(header) and parse_descriptor_ui(cells[ids[0]]):
                return _Layout(delimiter, header, ids[0], names[0])
    return None


def _among(header: Sequence[str], known: set[str]) -> list[int]:
    return [place for place, name in enumerate(header) if plain_name(name) in known]


def recognises(head: bytes, context: Context) -> bool:
    return bool(re.search(rb"D\d{6}", head[:2000])) and _layout(head) is not None


def parse(chunk: Chunk, context: Context) -> Iterator[Descriptor]:
    layout = _layout(chunk.content)
    assert layout
    # With a further column it may be suggestions or counts, which must not rename any heading.
    for name in layout.header:
        if plain_name(name) not in _ID_COLUMNS | _NAME_COLUMNS | _OTHER_COLUMNS:
            raise InputError(
                f"it lists MeSH headings, with a further column {name!r}; "
                "to load it as a vocabulary, leave only the ids and the names"
            )
    edition = edition_of(context.file_name)
    rows = grids.filled(grids.delimited_rows(lines_of(io.BytesIO(chunk.content)), layout.delimiter))
    _, *body = dropwhile(lambda row: row[1] != layout.header, rows)
    for number, cells in body:
        is_whole = len(cells) == len(layout.header)
        descriptor_ui = parse_descriptor_ui(cells[layout.id_place]) if is_whole else None
        if not (descriptor_ui and (name := tidy(cells[layout.name_place]))):
            raise InputError(f"row {number} is not one descriptor id and one name; correct it")
        yield Descriptor(descriptor_ui, name, 1, None, edition, (), (), has_details=False)


FORMAT = Format("MeSH names", recognises, parse, looseness=7)
