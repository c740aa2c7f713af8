"""MEDLINE text: PubMed's "PubMed" format and its .nbib files."""

import re
from collections.abc import Iterator
from typing import IO

from citemesh.readers import identifiers
from citemesh.readers.cleaning import is_placeholder
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Author, ListedConcept, Record, Section, tidy
from citemesh.readers.labels import parse_heading
from citemesh.readers.names import parse_author
from citemesh.readers.tagged import Tags, as_chosen, first_value, split_before, tagged_records
from citemesh.readers.text import head_text
from citemesh.runtime.errors import InputError

_TAG_LINE = re.compile(r"\n(?=[A-Z][A-Z\d ]{3}-|[A-Z]{2,3} ?- )([A-Z][A-Z\d]{1,3}) *- ?")
_LABEL = re.compile(r"(?:^|(?<=[.?!)%]) )([A-Z]{3}[A-Z ,/&()-]{0,60}): ")
# "EC 1.1.1.1 (Name)" or "0 (Name)" for a substance; a disease or a protocol stands bare.
_SUBSTANCE = re.compile(r"(?:EC [\d.-]+|\d[\d-]*|[A-Z\d]{10}|txid\d+) \((.+)\)")


def recognises(head: bytes, context: Context) -> bool:
    return bool(re.search(r"^PMID- *\d*\s+[A-Z]{2,4} *- ", head_text(head)[:1000], re.MULTILINE))


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    return split_before(stream, "PMID-")


def parse(chunk: Chunk, context: Context) -> Iterator[Record]:
    for line, tags, order in tagged_records(chunk, _TAG_LINE, "PMID"):
        # citemesh leaves the tag empty where an article has no PMID.
        given = first_value(tags, "PMID")
        pmid = identifiers.parse_pmid(given)
        if "PMID" not in tags or (given and not pmid) or len(tags.get("TI", ())) > 1:
            raise InputError(f"line {line}: a record has no PMID; export the file again")
        # PubMed ends each article with its source, so one without is what a cut leaves.
        if len(tags) == 1 or ("OWN" in tags and tags.keys().isdisjoint(("SO", "BTI"))):
            raise InputError(f"line {line}: the record is cut short; export the file again")
        yield as_chosen(_record(pmid, tags, order), tags, context.options)


def _record(pmid: int | None, tags: Tags, order: list[str]) -> Record:
    titles = (tidy(first_value(tags, tag)) for tag in ("TI", "TT", "BTI"))
    title = next((title for title in titles if title and not is_placeholder(title)), "")
    ids = [*tags.get("AID", ()), *tags.get("LID", ())]
    dois = ["".join(value.split()).removesuffix("[doi]") for value in ids if "[doi]" in value]
    return Record(
        # Not "medline": this format lacks references, so it must not replace the XML's record.
        source_kind="other",
        sections=([Section("title", [title])] if title else []) + _abstract(tags),
        pmid=pmid,
        pmcid=identifiers.parse_pmcid(first_value(tags, "PMC")),
        doi=identifiers.parse_doi(dois[0]) if dois else None,
        revised_on=identifiers.parse_date(first_value(tags, "LR", "DCOM")),
        year=identifiers.parse_year(first_value(tags, "DP")),
        journal=tidy(first_value(tags, "JT", "TA")) or None,
        journal_id=tidy(first_value(tags, "JID")) or None,
        headings=[
            parse_heading(value, is_mesh=True) for value in tags.get("MH", ()) if value.strip()
        ],
        authors=_authors(tags, order),
        publication_types=[*map(tidy, tags.get("PT", ()))],
        concepts=[_concept(text) for value in tags.get("RN", ()) if (text := tidy(value))],
        keywords=_keywords(tags, order),
    )


def _concept(text: str) -> ListedConcept:
    found = _SUBSTANCE.fullmatch(text)
    return (
        ListedConcept(None, found[1], "Chemical") if found else ListedConcept(None, text, "Other")
    )


def _keywords(tags: Tags, order: list[str]) -> list[str]:
    """OTO names the owner of the keywords below it. NOTNLM stands for the authors."""
    values: dict[str, Iterator[str]] = {
        tag: iter(tags[tag]) for tag in ("OTO", "OT") if tag in tags
    }
    keywords, owner = [], "NOTNLM"
    for tag in filter(values.__contains__, order):
        text = tidy(next(values[tag]))
        if tag == "OTO":
            owner = text
        elif owner == "NOTNLM" and (text := text.lstrip("*")):
            keywords.append(text)
    return keywords


def _abstract(tags: Tags) -> list[Section]:
    """A structured abstract has its labels inline: "METHODS: We ..."."""
    is_english = first_value(tags, "OABL").strip() in ("", "eng")
    text = tidy(first_value(tags, "AB") or (first_value(tags, "OAB") if is_english else ""))
    if not _LABEL.match(text) or len(pieces := _LABEL.split(text)) < 5:
        return [Section("abstract", [text])] if text else []
    parts = zip(pieces[1::2], pieces[2::2], strict=True)
    return [Section("abstract", [part], label) for label, part in parts if part]


def _authors(tags: Tags, order: list[str]) -> list[Author]:
    """An affiliation belongs to the author above it; old files give one, above them all."""
    name_tag = "FAU" if "FAU" in tags else "AU"
    values = {tag: iter(tags.get(tag, ())) for tag in (name_tag, "CN", "AD")}
    authors: list[Author] = []
    places: list[str] = []
    for tag in order:
        if tag == "AD":
            places.append(tidy(next(values[tag])))
        elif tag in values and (name := tidy(next(values[tag]))):
            places = [] if authors else places
            is_group = tag == "CN"
            authors.append(
                Author(name, None, None, places) if is_group else parse_author(name, places)
            )
    return authors


FORMAT = Format("MEDLINE text", recognises, parse, split)
