"""Annif's corpus of short texts: on each line a text, a tab, and its subjects' URIs."""

import re
from collections.abc import Iterator
from typing import IO

from citemesh.readers import grids
from citemesh.readers.fields import record_from_text
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Record, Rejection
from citemesh.readers.labels import URI_START, parse_heading
from citemesh.readers.text import head_text, in_chunks, lines_of

_URI = rf"(?:<[^\s<>]+:[^\s<>]+>|{URI_START}[^\s<>\"]+)"
_SUBJECTS = re.compile(rf'[\s"]*+(?:{_URI}[\s,;]*+)*+[\s"]*+')
_LABELLED = re.compile(rf'[^\t]+\t[\s"]*+{_URI}')
_EACH_URI = re.compile(_URI)
_HEADER_WORDS = re.compile(r"(?i)\W*(?:title|text|abstract|id|pmid|doi|uri)\W*\t")


def recognises(head: bytes, context: Context) -> bool:
    lines = [line for line in head_text(head).splitlines()[:20] if "\t" in line]
    lines = lines[:-1] or lines  # The last may be cut.
    return (
        any(map(_LABELLED.match, lines))
        and all(_SUBJECTS.fullmatch(line.partition("\t")[2]) for line in lines)
        and not _HEADER_WORDS.match(lines[0])
    )


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    rows = grids.filled(grids.delimited_rows(lines_of(stream), "\t", widest=2))
    return map(Chunk, in_chunks(rows, lambda row: sum(map(len, row[1]))))


def parse(chunk: Chunk, context: Context) -> Iterator[Record | Rejection]:
    for number, (text, *rest) in chunk.content:
        subjects = " ".join(rest)
        if not context.options.with_labels:
            yield record_from_text(text)
        elif not (rest and text.strip() and _SUBJECTS.fullmatch(subjects)):
            yield Rejection(f"row {number}", "it is not a text, a tab and URIs in <>")
        else:
            headings = [parse_heading(uri.rstrip(",;")) for uri in _EACH_URI.findall(subjects)]
            yield record_from_text(text)._replace(headings=headings)


FORMAT = Format("Annif short texts", recognises, parse, split, looseness=5)
