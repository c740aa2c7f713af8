"""Records for reference managers, with the suggested headings as keywords.

A file that is already in the format asked for comes back whole, since a record rebuilt from what
citemesh reads has no volume, pages or notes. In MEDLINE text the headings go under OT and not MH,
so that they cannot be taken for NLM's.
"""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from citemesh.prediction import Predictions
from citemesh.writers.formats import Inputs
from citemesh.writers.links import paper_link

Fields = Iterable[tuple[str, Any]]
Document = dict[str, Any]

_RIS_RECORD = re.compile(r"^(TY +-.*?)^ER +-", re.MULTILINE | re.DOTALL)
_MEDLINE_RECORD = re.compile(r"^(PMID-.*\n(?:(?!PMID-).+\n)*)", re.MULTILINE)


def write_ris(batches: Iterable[Predictions], stream: TextIO, inputs: Inputs) -> None:
    for document, original in _with_originals(batches, inputs, _RIS_RECORD):
        record = original or _ris(_ris_fields(document))
        stream.write(f"{record}{_keywords(record, document, 'KW', _ris)}ER  - \n\n")


def write_medline(batches: Iterable[Predictions], stream: TextIO, inputs: Inputs) -> None:
    for document, original in _with_originals(batches, inputs, _MEDLINE_RECORD):
        record = original or _medline(_medline_fields(document))
        keywords = _keywords(record, document, "OT", _medline)
        stream.write(f"{record}{keywords and 'OTO - NOTNLM' + chr(10)}{keywords}\n")


def _with_originals(
    batches: Iterable[Predictions], inputs: Inputs, pattern: re.Pattern[str]
) -> Iterator[tuple[Document, str | None]]:
    fields = ("pmcid", "abstract", "year", "journal", "authors")
    documents = [record for batch in batches for record in batch.records(*fields)]
    originals = [record for path in inputs.paths for record in _records_in(path, pattern)]
    if len(originals) == len(documents):
        return zip(documents, originals, strict=True)
    return ((document, None) for document in documents)


def _records_in(path: Path, pattern: re.Pattern[str]) -> list[str]:
    if not path.is_file():
        return []
    with path.open(encoding="utf-8-sig") as stream:
        try:
            head = stream.read(4096)
            is_in_format = re.search(r"^(TY +|PMID)-", head, re.MULTILINE)
            return pattern.findall(f"{head}{stream.read()}\n") if is_in_format else []
        except UnicodeDecodeError:
            return []


def _keywords(record: str, document: Document, tag: str, written: Callable[[Fields], str]) -> str:
    lines = (written([(tag, heading["name"])]) for heading in document["headings"])
    return "".join(line for line in lines if line not in record)


def _ris_fields(document: Document) -> Fields:
    yield from [("TY", "JOUR"), ("ID", document["id"]), ("TI", document["title"])]
    for author in document["authors"] or ():
        given = author["fore_name"] or author["initials"]
        yield "AU", ", ".join(filter(None, [author["last_name"], given]))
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
