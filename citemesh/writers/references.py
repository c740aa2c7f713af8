"""Records for reference managers, with the suggested headings as keywords.

A record that is already in the format asked for comes back whole, since one rebuilt from what
citemesh reads has no volume, pages or notes. In MEDLINE text the headings go under OT and not MH,
so that they cannot be taken for NLM's.
"""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TextIO

from citemesh.model.predictions import Predictions
from citemesh.readers.format import Chunk, Format
from citemesh.readers.formats import medline_text, ris
from citemesh.writers.formats import Inputs
from citemesh.writers.links import paper_link
from citemesh.writers.medline_style import LISTS, heading_text
from citemesh.writers.originals import author_names, with_originals

Fields = Iterable[tuple[str, Any]]
Document = dict[str, Any]

# As loose as the readers: a word processor leaves dashes and hard spaces.
_DASH = r"[ \xa0]*[-\u2013\u2014]"
_RIS_RECORD = re.compile(rf"^(TY{_DASH}.*?)^ER{_DASH}", re.MULTILINE | re.DOTALL)
_MEDLINE_RECORD = re.compile(rf"^(PMID{_DASH}.*\n(?:(?!PMID{_DASH}|```).*\n)*)", re.MULTILINE)


def write_ris(batches: Iterable[Predictions], stream: TextIO, inputs: Inputs) -> None:
    take = partial(_originals, ris.FORMAT, _RIS_RECORD)
    for document, original in with_originals(batches, inputs, take):
        record = original or _ris(_ris_fields(document))
        stream.write(f"{record}{_keywords(record, document, 'KW', _ris)}ER  - \n\n")


def write_medline(batches: Iterable[Predictions], stream: TextIO, inputs: Inputs) -> None:
    take = partial(_originals, medline_text.FORMAT, _MEDLINE_RECORD)
    for document, original in with_originals(batches, inputs, take):
        record = original or _medline(_medline_fields(document))
        keywords = _keywords(record, document, "OT", _medline)
        stream.write(f"{record}{keywords and 'OTO - NOTNLM' + chr(10)}{keywords}\n")


def _originals(
    wanted: Format, pattern: re.Pattern[str], format_: Format, chunk: Chunk
) -> Iterable[str] | None:
    if format_ is not wanted:
        return None
    texts = pattern.findall(chunk.content.replace("\ufeff", "") + "\n")
    return (f"{text.rstrip('\n')}\n" for text in texts)


def _keywords(record: str, document: Document, tag: str, written: Callable[[Fields], str]) -> str:
    listed = (entry["name"] for kind in LISTS for entry in document.get(kind, ()))
    lines = (written([(tag, text)]) for text in (*map(heading_text, document["headings"]), *listed))
    return "".join(line for line in lines if line not in record)


def _ris_fields(document: Document) -> Fields:
    yield from [("TY", "JOUR"), ("ID", document["id"]), ("TI", document["title"])]
    yield from (("AU", name) for name in author_names(document))
    yield from [("PY", document["year"]), ("JO", document["journal"]), ("DO", document["doi"])]
    if document["pmid"]:
        yield from [("AN", document["pmid"]), ("DB", "PubMed")]
        yield "UR", paper_link(document)
    yield "AB", document["abstract"]


def _medline_fields(document: Document) -> Fields:
    # Reference managers know the format, and the start of a record, by this tag.
    yield "PMID", document["pmid"] or " "
    yield from [("DP", document["year"]), ("TI", document["title"]), ("AB", document["abstract"])]
    for author in document["authors"] or ():
        if author["fore_name"]:
            yield "FAU", f"{author['last_name']}, {author['fore_name']}"
        yield "AU", f"{author['last_name']} {author['initials'] or ''}"
    yield from [("JT", document["journal"]), ("PMC", document["pmcid"])]
    yield "AID", document["doi"] and f"{document['doi']} [doi]"


def _on_one_line(fields: Fields) -> Iterator[tuple[str, str]]:
    """A line break in a value would start a field of its own."""
    return ((tag, " ".join(str(value).split())) for tag, value in fields if value)


def _ris(fields: Fields) -> str:
    return "".join(f"{tag}  - {value}\n" for tag, value in _on_one_line(fields))


def _medline(fields: Fields) -> str:
    def lines(value: str) -> list[str]:
        return textwrap.wrap(value, 74, break_long_words=False, break_on_hyphens=False)

    return "".join(
        f"{tag:<4}- " + "\n      ".join(lines(value)) + "\n" for tag, value in _on_one_line(fields)
    )
