"""MARC 21 and MARCXML. A record that came as MARC goes back whole, with subject fields added."""

import datetime
import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any, TextIO
from xml.etree import ElementTree

import pymarc
from pymarc import Field, Indicators, Subfield
from pymarc.marcxml import MARC_XML_NS

from citemesh.model.predictions import Predictions
from citemesh.readers import marc
from citemesh.readers.format import Chunk, Format
from citemesh.runtime.errors import InputError
from citemesh.vocabulary.search import Thesaurus
from citemesh.writers.formats import Inputs
from citemesh.writers.originals import author_names, with_originals

Document = dict[str, Any]

_TAGS = {"topic": "650", "place": "651", "form": "655"}
_MAX_RECORD_BYTES, _MAX_FIELD_BYTES = 99_999, 9_999
_SUMMARY_CHARACTERS = 2_400  # Fits a field even at four bytes each.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_marc(batches: Iterable[Predictions], path: Path, inputs: Inputs) -> None:
    with path.open("wb") as file:
        for name, record in _records(batches, inputs):
            longest = max((len(field.as_marc("utf-8")) for field in record.fields), default=0)
            if longest > _MAX_FIELD_BYTES or len(content := record.as_marc()) > _MAX_RECORD_BYTES:
                raise InputError(f"record {name} is longer than MARC 21 allows; write MARCXML")
            file.write(content)


def write_marcxml(batches: Iterable[Predictions], stream: TextIO, inputs: Inputs) -> None:
    stream.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    stream.write(f'<collection xmlns="{MARC_XML_NS}">\n')
    for _, record in _records(batches, inputs):
        ElementTree.indent(node := pymarc.record_to_xml_node(record))
        stream.write(_NOT_XML.sub("", ElementTree.tostring(node, "unicode")) + "\n")
    stream.write("</collection>\n")


def _records(batches: Iterable[Predictions], inputs: Inputs) -> Iterator[tuple[str, pymarc.Record]]:
    assert inputs.vocabulary
    thesaurus = inputs.vocabulary()
    for document, original in with_originals(batches, inputs, _originals):
        record = _new_record(document) if original is None else original
        record.leader.coding_scheme = "a"  # UTF-8, whatever it came in.
        _add_subjects(record, document, thesaurus)
        yield document["id"], record


def _originals(format_: Format, chunk: Chunk) -> Iterable[pymarc.Record] | None:
    return map(marc.decoded, chunk.content) if format_.parse is marc.parse else None


def _field(tag: str, indicators: str, *subfields: tuple[str, Any]) -> Field:
    filled = [Subfield(code, " ".join(str(value).split())) for code, value in subfields if value]
    return Field(tag, Indicators(*indicators), filled)


def _add_subjects(record: pymarc.Record, document: Document, thesaurus: Thesaurus) -> None:
    """A heading that nobody has accepted is linked to a field 883, which says so."""
    present = {*map(_subject_key, record.get_fields(*_TAGS.values()))}
    taken = {re.split(r"[.\\]", link)[0] for f in record.fields for link in f.get_subfields("8")}
    links = (f"{number}\\p" for number in count(1) if str(number) not in taken)
    for kind in ("headings", "concepts", "publication_types"):
        for entry in document.get(kind, ()):
            role = "form" if kind == "publication_types" else thesaurus.role(entry["ui"])
            wanted = _subject_fields(_TAGS[role], entry, thesaurus.name)
            fields = [field for field in wanted if _subject_key(field) not in present]
            if fields and entry.get("status") != "accepted":
                link, score = next(links), f"{entry['score']:.2f}"
                for field in fields:
                    field.add_subfield("8", link, 0)
                fields.append(_field("883", "0 ", ("8", link), ("a", "citemesh"), ("c", score)))
            for field in fields:
                # After its like. A catalogue's own order need not be that of the tags.
                before = (n for n, other in enumerate(record.fields, 1) if other.tag <= field.tag)
                record.fields.insert(max(before, default=0), field)


def _subject_fields(tag: str, entry: Document, vocabulary: str) -> Iterator[Field]:
    """As NLM catalogues: a field for each qualifier, with the address of the pair."""
    is_major = entry.get("major")
    level = " " if tag != "650" or is_major is None else "1" if is_major else "2"
    name, uri = ("a", entry["name"]), entry.get("uri")
    if vocabulary != "MeSH":
        source = "local" if vocabulary == "own" else vocabulary.lower()
        yield _field(tag, f"{level}7", name, ("2", source), ("0", uri))
        return
    for qualifier in entry.get("qualifiers") or [{"name": None, "ui": ""}]:
        has_address = uri and re.fullmatch(r"(Q\d+)?", qualifier["ui"] or "")
        address = has_address and f"{uri}{qualifier['ui'] or ''}"
        yield _field(tag, f"{level}2", name, ("x", qualifier["name"]), ("0", address))


def _subject_key(field: Field) -> tuple[str, ...]:
    source = field.get("2") or ("mesh" if field.indicator2 == "2" else field.indicator2)
    terms = (term.rstrip(" .").lower() for term in field.get_subfields("a", "x"))
    return field.tag, source.lower(), *terms


def _new_record(document: Document) -> pymarc.Record:
    """A minimal record: of an article if its journal is known, and otherwise of a monograph."""
    level = "b" if document["journal"] else "m"
    record = pymarc.Record(leader=f"00000na{level} a22000003u 4500", force_utf8=True)
    dates = f"s{document['year']:04d}    " if document["year"] else "nuuuuuuuu"
    entered = datetime.date.today().strftime("%y%m%d")
    record.add_field(Field("008", data=f"{entered}{dates}xx {'|' * 17}und d"))
    names = author_names(document)
    ids = {"doi": document["doi"], "pmid": document["pmid"], "pmcid": document["pmcid"]}
    summaries = textwrap.wrap(
        document["abstract"] or "", _SUMMARY_CHARACTERS, break_on_hyphens=False
    )
    fields = [
        *(_field("024", "7 ", ("a", value), ("2", kind)) for kind, value in ids.items() if value),
        # Not 001, by which a catalogue would take it for a record of its own, and overwrite that.
        _field("035", "  ", ("a", f"(citemesh){document['id']}")),
        *(_field("100", "1 ", ("a", name)) for name in names[:1]),
        _field("245", "10" if names else "00", ("a", document["title"] or "[Untitled]")),
        _field("264", " 1", ("c", document["year"])),
        *(_field("520", "3 ", ("a", summary)) for summary in summaries),
        *(_field("700", "1 ", ("a", name)) for name in names[1:]),
        _field("773", "0 ", ("t", document["journal"])),
    ]
    record.add_field(*(field for field in fields if field.subfields))
    return record
