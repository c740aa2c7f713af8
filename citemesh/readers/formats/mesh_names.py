"""A table of descriptor ids and names: an edition of MeSH without its terms and trees."""

import io
from collections.abc import Iterator, Sequence

from citemesh.errors import InputError
from citemesh.readers import grids, tables
from citemesh.readers.columns import plain_name
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.identifiers import parse_descriptor_ui
from citemesh.readers.items import Descriptor, tidy
from citemesh.readers.mesh import edition_of
from citemesh.readers.text import lines_of

_ID_COLUMNS = {"id", "ui", "uri", "descriptorui", "meshid", "meshui"}
_NAME_COLUMNS = {"name", "subject", "label", "labelen", "descriptorname", "heading"}
_OTHER_COLUMNS = {"scheme", "notation", ""}


def _layout(head: bytes) -> tuple[str, int, int] | None:
    """The delimiter, and where the id and the name stand.

    Any further column could make it a list of suggestions or of counts, so none is allowed.
    """
    for delimiter in grids.DELIMITERS:
        rows = [cells for _, cells in tables.sample_rows(head[:2000], delimiter)]
        names = [*map(plain_name, rows[0])] if len(rows) > 1 else []
        ids, labels = _among(names, _ID_COLUMNS), _among(names, _NAME_COLUMNS)
        is_fit = (
            len(ids) == len(labels) == 1 and len(_among(names, _OTHER_COLUMNS)) == len(names) - 2
        )
        if is_fit and parse_descriptor_ui("".join(rows[1][ids[0] : ids[0] + 1])):
            return delimiter, ids[0], labels[0]
    return None


def _among(names: Sequence[str], known: set[str]) -> list[int]:
    return [place for place, name in enumerate(names) if name in known]


def recognises(head: bytes, context: Context) -> bool:
    return _layout(head) is not None


def parse(chunk: Chunk, context: Context) -> Iterator[Descriptor]:
    layout = _layout(chunk.content)
    assert layout
    delimiter, id_place, name_place = layout
    edition = edition_of(context.file_name)
    (_, header), *rows = grids.filled(
        grids.delimited_rows(lines_of(io.BytesIO(chunk.content)), delimiter)
    )
    for number, cells in rows:
        is_whole = len(cells) == len(header)
        descriptor_ui = parse_descriptor_ui(cells[id_place]) if is_whole else None
        if not (descriptor_ui and (name := tidy(cells[name_place]))):
            raise InputError(f"row {number} is not one descriptor id and one name; correct it")
        yield Descriptor(descriptor_ui, name, 1, None, edition, (), (), has_details=False)


FORMAT = Format("MeSH names", recognises, parse, looseness=7)
