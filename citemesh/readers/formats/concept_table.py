"""A vocabulary as Annif's TSV (`<uri>`, label, notation) or CSV (`uri`, `label_en` and so on)."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

from citemesh.readers import grids, tables
from citemesh.readers.concepts import Label, as_items, concept
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.identifiers import parse_descriptor_ui
from citemesh.readers.items import Concept, Descriptor, Notice, tidy
from citemesh.readers.labels import URI_START
from citemesh.readers.text import lines_of
from citemesh.readers.vocabulary_names import vocabulary_name
from citemesh.runtime.errors import InputError

_URI = re.compile(rf"\s*(?:<[^\s<>]+:[^\s<>]+>|{URI_START}[^\s<>]+)\s*")
_LABEL_COLUMN = re.compile(r"(?:pref)?label(?:[_ @-]([a-z]{2,3}(?:[-_]\w+)?))?")
_BARE_COLUMNS = ("uri", "label", "notation")


class _Layout(NamedTuple):
    delimiter: str
    columns: Sequence[str] = _BARE_COLUMNS
    header: Sequence[str] | None = None


def _layout(head: bytes) -> _Layout | None:
    for delimiter in grids.DELIMITERS:
        rows = [cells for _, cells in tables.sample_rows(head[:4000], delimiter)]
        for header, cells in pairwise(rows[:5]):
            names = [name.strip().lower() for name in header]
            if "uri" in names and any(map(_LABEL_COLUMN.fullmatch, names)):
                is_articles = not {"title", "abstract", "text"}.isdisjoint(names)
                # A list of MeSH's names has a format of its own, which knows no languages.
                is_mesh = any(map(parse_descriptor_ui, cells)) and not any(
                    name.startswith("label_") and name != "label_en" for name in names
                )
                return None if is_articles or is_mesh else _Layout(delimiter, names, header)
        # A title may stand above the rows, but no header that names a record's fields.
        titles = [cells for cells in rows[:3] if not "".join(cells[1:]).strip()]
        if (body := rows[len(titles) :] if len(titles) < len(rows) else []) and _is_bare(body[0]):
            return _Layout(delimiter)
    return None


def _is_bare(cells: Sequence[str]) -> bool:
    return (
        len(cells) > 1
        and bool(_URI.fullmatch(cells[0]) and cells[1].strip())
        and not _URI.match(cells[1])
    )


def recognises(head: bytes, context: Context) -> bool:
    might_be = re.search(rb"://|urn:|<\w+:|uri", head[:4000], re.IGNORECASE)
    return bool(might_be) and not context.options.columns and _layout(head) is not None


def parse(chunk: Chunk, context: Context) -> Iterator[Concept | Descriptor | Notice]:
    layout = _layout(chunk.content)
    assert layout
    lines = (line.rstrip("\r\n") + "\n" for line in lines_of(io.BytesIO(chunk.content)))
    rows = grids.filled(grids.delimited_rows(lines, layout.delimiter))
    if layout.header:
        _, *body = dropwhile(lambda row: row[1] != layout.header, rows)
    else:
        body = [*dropwhile(lambda row: not _URI.fullmatch(row[1][0]), rows)]
    vocabulary = vocabulary_name(context.file_name)
    return as_items([_concept(vocabulary, layout, *row) for row in body])


def _concept(vocabulary: str, layout: _Layout, number: int, cells: Sequence[str]) -> Concept:
    values = dict(zip(layout.columns, map(tidy, cells), strict=False))
    uri = values.get("uri", "")
    if not (any(map(str.isalnum, uri)) if layout.header else _URI.fullmatch(uri)):
        raise InputError(f"row {number} does not give a concept's URI; correct or remove it")
    if any(cell.strip() for cell in cells[len(layout.columns) :]):
        raise InputError(
            f"row {number} has more cells than {', '.join(layout.columns)}; "
            "remove the others, or put a label that holds the separator in quotation marks"
        )
    labels = [
        Label(text, found[1])
        for name, text in values.items()
        if text and (found := _LABEL_COLUMN.fullmatch(name))
    ]
    # Annif marks a deprecated concept by leaving out its labels.
    return concept(vocabulary, uri.strip("<>"), labels)._replace(
        notation=values.get("notation") or None, is_current=bool(labels)
    )


FORMAT = Format("Annif vocabulary", recognises, parse, looseness=6)
