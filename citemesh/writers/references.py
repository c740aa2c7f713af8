"""Records for reference managers, with the suggested headings as keywords.

A record that is already in the format asked for comes back whole, since one rebuilt from what
citemesh reads has no volume, pages or notes. In MEDLINE text the headings go under OT and not MH,
so that they cannot be taken for NLM's.
"""

import dataclasses
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from typing import Any, TextIO

from citemesh.model.predictions import Predictions
from citemesh.readers.archives import unpacked
from citemesh.readers.batches import to_batch
from citemesh.readers.format import Context, Format
from citemesh.readers.formats import detect_format, medline_text, ris
from citemesh.readers.sources import Source, decompressed, find_sources
from citemesh.writers.formats import Inputs
from citemesh.writers.links import paper_link

Fields = Iterable[tuple[str, Any]]
Document = dict[str, Any]

# As loose as the readers: a word processor leaves dashes and hard spaces.
_DASH = r"[ \xa0]*[-\u2013\u2014]"
_RIS_RECORD = re.compile(rf"^(TY{_DASH}.*?)^ER{_DASH}", re.MULTILINE | re.DOTALL)
_MEDLINE_RECORD = re.compile(rf"^(PMID{_DASH}.*\n(?:(?!PMID{_DASH}|```).*\n)*)", re.MULTILINE)


def write_ris(batches: Iterable[Predictions], stream: TextIO, inputs: Inputs) -> None:
    for document, original in _with_originals(batches, inputs, ris.FORMAT, _RIS_RECORD):
        record = original or _ris(_ris_fields(document))
        stream.write(f"{record}{_keywords(record, document, 'KW', _ris)}ER  - \n\n")


def write_medline(batches: Iterable[Predictions], stream: TextIO, inputs: Inputs) -> None:
    for document, original in _with_originals(
        batches, inputs, medline_text.FORMAT, _MEDLINE_RECORD
    ):
        record = original or _medline(_medline_fields(document))
        keywords = _keywords(record, document, "OT", _medline)
        stream.write(f"{record}{keywords and 'OTO - NOTNLM' + chr(10)}{keywords}\n")


def _with_originals(
    batches: Iterable[Predictions], inputs: Inputs, wanted: Format, pattern: re.Pattern[str]
) -> Iterator[tuple[Document, str | None]]:
    fields = ("pmcid", "abstract", "year", "journal", "authors")
    documents = [record for batch in batches for record in batch.records(*fields)]
    originals: Iterable[str | None] = _originals(inputs, wanted, pattern)
    if any(path.exists() and not (path.is_file() or path.is_dir()) for path in inputs.paths):
        inputs.notify("a pipe is read once, so records were rebuilt; give files to keep them whole")
        originals = ()
    return zip(documents, chain(originals, repeat(None)), strict=False)


def _originals(inputs: Inputs, wanted: Format, pattern: re.Pattern[str]) -> Iterator[str | None]:
    """For each record in turn, its text, or None if its file is in another format."""
    options = dataclasses.replace(inputs.options, with_labels=False)
    paths = [path.expanduser() for path in inputs.paths]
    for source in unpacked(find_sources(path for path in paths if path.is_file() or path.is_dir())):
        assert isinstance(source, Source)  # Prediction has refused a damaged one.
        context = Context(source.file_name, options, source.may_be_prose)
        with source.open_raw() as raw:
            head, stream = decompressed(raw)
            format_ = detect_format(head, context)
            for chunk in format_.split(stream, context):
                if format_ is wanted:
                    texts = pattern.findall(chunk.content.replace("\ufeff", "") + "\n")
                    yield from (f"{text.rstrip('\n')}\n" for text in texts)
                else:
                    batch = to_batch((0, item) for item in format_.parse(chunk, context))
                    yield from repeat(None, len(batch.get("record", ())))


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
