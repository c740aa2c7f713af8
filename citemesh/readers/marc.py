"""MARC 21: the catalogue's own records, and what citemesh reads from them."""

import codecs
import re
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING

from citemesh.readers import identifiers, limits
from citemesh.readers.english import in_english, is_english
from citemesh.readers.fields import Fields, build_record
from citemesh.readers.format import CHUNK_BYTES, Chunk, Context
from citemesh.readers.items import Author, Heading, Qualifier, Record, Rejection, tidy
from citemesh.readers.markup import Element, parse_xml, root_tag
from citemesh.readers.tagged import as_chosen
from citemesh.readers.xml_records import split_records
from citemesh.runtime.errors import InputError

if TYPE_CHECKING:
    import pymarc

_RECORD_END = b"\x1d"
_PADDING = b"\r\n\t \0\x1a" + codecs.BOM_UTF8  # What some systems put before records.
_LEADER = re.compile(rb"\d{5}[ -~]{7}\d{5}[ -~]{7}(?:\w{3}\d{9})+\x1e")
_XML_FIELD = re.compile(rb"<(?:[\w.-]+:)?(?:control|data)field\s[^>]*\btag=")
_NOT_A_SUMMARY = {"1", "4"}  # 520's first indicator: a review, or advice on content.
_AUTHOR_ROLE = re.compile(r"\b(?:aut|author|cre|creator|dis|dissertant)\b", re.IGNORECASE)


def is_binary(head: bytes, context: Context) -> bool:
    return bool(_LEADER.match(head.lstrip(_PADDING)))


def is_xml(head: bytes, context: Context) -> bool:
    return root_tag(head) not in (None, "html") and bool(_XML_FIELD.search(head))


def split_binary(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    pending, count = b"", 0
    while block := stream.read(CHUNK_BYTES):
        *whole, pending = (pending + block).split(_RECORD_END)
        limits.check_record_size(len(pending))
        yield Chunk([entry.lstrip(_PADDING) + _RECORD_END for entry in whole], count + 1)
        count += len(whole)
    if pending.strip(_PADDING):
        raise InputError(f"the file is cut short in record {count + 1}; export it again")


def split_xml(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    def is_record(element: Element) -> bool:  # OAI-PMH's wrapper has the same name.
        return next(element.iterchildren("{*}leader", "{*}datafield"), None) is not None

    count = 0
    for chunk in split_records(stream, ("{*}record",), is_record):
        yield chunk._replace(first_line=count + 1)
        count += len(chunk.content)


def parse(chunk: Chunk, context: Context) -> Iterator[Record | Rejection]:
    for number, entry in enumerate(chunk.content, chunk.first_line):
        try:
            original = decoded(entry)
            record = _record(original)
        except InputError as error:
            yield Rejection(f"record {number}", str(error))
            continue
        tags: dict[str, list[str]] = {}
        for field in original.fields if context.options.columns else ():
            tags.setdefault(field.tag, []).append(field.value())
        yield as_chosen(record, tags, context.options)


def decoded(entry: bytes) -> pymarc.Record:
    """The whole record, from one of the entries that a chunk lists."""
    import pymarc
    from lxml import sax

    try:
        if entry.endswith(_RECORD_END):
            # Many systems write UTF-8 under a leader that says MARC-8, which is never valid UTF-8.
            is_utf8 = not entry.isascii() and entry.decode(errors="ignore").encode() == entry
            return pymarc.Record(entry, force_utf8=is_utf8, hide_utf8_warnings=True)
        handler = pymarc.XmlHandler()
        sax.saxify(parse_xml(Chunk(entry)), handler)
        return handler.records[0]
    except (pymarc.PymarcException, ValueError, LookupError) as error:
        raise InputError(f"the MARC record is damaged ({error}); export it again") from None


def _record(marc: pymarc.Record) -> Record:
    def values(tags: str, codes: str) -> list[str]:
        return [_text(field, codes) for field in marc.get_fields(*tags.split())]

    if "245" not in marc and "200" in marc:
        raise InputError("the record is UNIMARC; export it as MARC 21 or Dublin Core")
    titles = [_without_end_mark(title) for title in values("245", "abnp")]
    fixed = next((field.value() for field in marc.get_fields("008")), "")
    if fixed[35:38] != "eng" and not any(map(is_english, titles)):
        others = map(_without_end_mark, values("242 246", "abnp"))
        titles = [*filter(is_english, others), *titles]
    summaries = [
        _text(field, "ab")
        for field in marc.get_fields("520")
        if field.indicator1 not in _NOT_A_SUMMARY
    ]
    ids = {_text(field, "2").lower(): _text(field, "a") for field in marc.get_fields("024")}
    # Indicator 2 marks a link to a related work.
    links = [_text(field, "u") for field in marc.get_fields("856") if field.indicator2 != "2"]
    years = map(identifiers.parse_year, [fixed[7:11], *values("264 260", "c"), *values("502", "d")])
    fields: Fields = {
        "id": [next((field.value() for field in marc.get_fields("001")), "")],
        "pmid": [identifiers.parse_pmid(ids.get("pmid"))],
        "doi": [ids.get("doi")],
        "links": [links],
        "title": titles[:1],
        # A book's table of contents is the next best thing to a summary.
        "abstract": in_english(summaries) or values("505", "at"),
        "journal": [*map(_without_end_mark, values("773", "t")[:1])],
        "year": [next(filter(None, years), None)],
        "mesh": [[*map(_heading, _mesh_fields(marc))]],
        "authors": [[*_authors(marc)]],
    }
    return build_record(fields, with_labels=True)


def _text(field: pymarc.Field, codes: str) -> str:
    return tidy(" ".join(field.get_subfields(*codes)))


def _without_end_mark(text: str) -> str:
    """Cataloguers end each part with the mark that announces the next."""
    return text.rstrip(" /:;=,.")


def _mesh_fields(marc: pymarc.Record) -> Iterator[pymarc.Field]:
    """Without those that field 883 marks as a machine's: a suggestion is not a label."""
    notes = (field for field in marc.get_fields("883") if field.indicator1 == "0")
    by_machine = {link for field in notes for link in field.get_subfields("8")}
    for field in marc.get_fields("650", "651"):
        is_mesh = field.indicator2 == "2" or _text(field, "2").lower() == "mesh"
        if is_mesh and _text(field, "a0") and by_machine.isdisjoint(field.get_subfields("8")):
            yield field


def _heading(field: pymarc.Field) -> Heading:
    ids = (value.rpartition(")")[2] for value in field.get_subfields("0"))  # "(DNLM)D001249"
    return Heading(
        next(filter(None, map(identifiers.parse_descriptor_ui, ids)), None),
        _without_end_mark(_text(field, "a")) or None,
        field.indicator1 == "1",
        [Qualifier(None, _without_end_mark(name), False) for name in field.get_subfields("x")],
    )


def _authors(marc: pymarc.Record) -> Iterator[str | Author]:
    for field in marc.get_fields("100", "110", "700"):
        name, role = _without_end_mark(_text(field, "a")), _text(field, "e4")
        if field.tag == "110":
            yield Author(name)
        elif field.tag == "100" or not role or _AUTHOR_ROLE.search(role):  # Not a supervisor.
            yield name
