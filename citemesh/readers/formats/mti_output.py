"""The output of NLM's Medical Text Indexer: PMID|term|CUI|score|type|misc|location|paths."""

import csv
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from citemesh.readers.fields import cell_pmid, plain_number
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.grids import DELIMITERS
from citemesh.readers.items import Rejection, tidy
from citemesh.readers.text import head_text, line_chunks
from citemesh.runtime.errors import InputError

# A spreadsheet saves it with another delimiter.
_CUI_AND_SCORE = re.compile(rf'([{DELIMITERS}])[ "]*+([CD]\d{{6,}})[ "]*+\1[ "]*+-?\d')
_CELL = re.compile(rf"\w[^{DELIMITERS}]*")
_REPLACEMENT = re.compile(r'Entry Term Replacement for "([^"]+)"')


class MtiSuggestion(NamedTuple):
    pmid: int
    line_no: int
    name: str
    cui: str
    score: float
    kind: str


def recognises(head: bytes, context: Context) -> bool:
    """By the first line of many cells: a title may stand above, but no table's header."""
    lines = head_text(head)[:4000].splitlines()[:10]
    line = next((line for line in lines if len(_CELL.findall(line)) > 3), "")
    found = _CUI_AND_SCORE.search(line)
    return bool(found and _cells(line)[2:3] == [found[2]])


def parse(chunk: Chunk, context: Context) -> Iterator[MtiSuggestion | Rejection]:
    for line_no, line in enumerate(chunk.content, chunk.first_line):
        if _CELL.search(line):
            try:
                yield _suggestion(line_no, _cells(line))
            except (InputError, csv.Error) as error:
                yield Rejection(f"line {line_no}", str(error))


def _cells(line: str) -> list[str]:
    delimiter = found[1] if (found := _CUI_AND_SCORE.search(line)) else "|"
    return [*map(tidy, next(csv.reader([line.strip("-| \t\r\n")], delimiter=delimiter)))]


def _suggestion(line_no: int, fields: list[str]) -> MtiSuggestion:
    try:
        identifier, term, cui, score, kind, misc, *_ = [*fields, "", ""]
        if not math.isfinite(number := float(plain_number(score))):
            raise ValueError(score)
    except ValueError:
        raise InputError("it is not PMID|term|CUI|score; copy MTI's output again") from None
    pmid = cell_pmid(identifier)
    if pmid is None:
        raise InputError("the suggestion has no PMID; run MTI on records that carry theirs")
    replacement = _REPLACEMENT.search(misc)
    name = replacement[1] if replacement else term.lstrip("*")  # The star means "in the title".
    return MtiSuggestion(pmid, line_no, name, cui, number, kind.upper() or "MH")


FORMAT = Format("MTI output", recognises, parse, line_chunks)
