"""The output of NLM's Medical Text Indexer: PMID|term|CUI|score|type|misc|location|paths."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.identifiers import parse_pmid
from citemesh.readers.items import Rejection, tidy
from citemesh.readers.text import head_text, line_chunks
from citemesh.runtime.errors import InputError

_FIRST_LINE = re.compile(r"[\s-]*\d+ *\|[^|\n]+\| *[CD]\d+ *\| *-?\d")
_REPLACEMENT = re.compile(r'Entry Term Replacement for "([^"]+)"')


class MtiSuggestion(NamedTuple):
    pmid: int
    line_no: int
    name: str
    cui: str
    score: float
    kind: str


def recognises(head: bytes, context: Context) -> bool:
    return bool(_FIRST_LINE.match(head_text(head)))


def parse(chunk: Chunk, context: Context) -> Iterator[MtiSuggestion | Rejection]:
    for line_no, line in enumerate(chunk.content, chunk.first_line):
        if text := line.strip("-| \t\r\n"):
            try:
                yield _suggestion(line_no, [tidy(field) for field in text.split("|")])
            except InputError as error:
                yield Rejection(f"line {line_no}", str(error))


def _suggestion(line_no: int, fields: list[str]) -> MtiSuggestion:
    try:
        identifier, term, cui, score, kind, misc, *_ = [*fields, "", ""]
        if not math.isfinite(float(score)):
            raise ValueError(score)
    except ValueError:
        raise InputError("it is not PMID|term|CUI|score; copy MTI's output again") from None
    pmid = parse_pmid(identifier)
    if pmid is None:
        raise InputError("the suggestion has no PMID; run MTI on records that carry theirs")
    replacement = _REPLACEMENT.search(misc)
    name = replacement[1] if replacement else term.lstrip("*")  # The star means "in the title".
    return MtiSuggestion(pmid, line_no, name, cui, float(score), kind.upper() or "MH")


FORMAT = Format("MTI output", recognises, parse, line_chunks)
