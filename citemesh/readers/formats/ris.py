"""RIS, as reference managers and bibliographic databases export it."""

import re
from collections.abc import Iterator
from typing import IO

from citemesh.readers import identifiers
from citemesh.readers.cleaning import without_colours
from citemesh.readers.fields import Fields, build_record
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Record
from citemesh.readers.tagged import Tags, as_chosen, first_value, split_before, tagged_records
from citemesh.readers.text import head_text
from citemesh.runtime.errors import InputError

_TAG_LINE = re.compile(r"\n([A-Z][A-Z\d])(?: {2,3}-|[ \t]-(?=[ \t\n]|$)) ?")
_FIRST_LINES = re.compile(
    r"(?:^|[\r\n])TY\s{1,3}[-\u2013\u2014][^\r\n]*\s+\w\w\s{1,3}[-\u2013\u2014]"
)

# For each field, the first of its tags that is filled is read.
_TAGS = {
    "id": ("ID",),
    "doi": ("DO", "DI"),
    "title": ("TI", "T1", "CT", "BT"),
    "journal": ("JF", "T2", "JO", "JA", "J2"),
    "year": ("PY", "Y1", "DA"),
}
# Where exporters put links, or ids that say what they are, such as "PUBMED 123".
_LINK_TAGS = ("UR", "L1", "L2", "L3", "LK", "AN", "N1", "M3", "C2", "C3", "U1", "U2")
# A bare number under one of these tags is a PMID only if the record's source fits the pattern.
_PMID_TAGS = {
    "PM": re.compile(""),
    "C2": re.compile("scopus"),
    "C5": re.compile("embase"),
    "AN": re.compile(r"(?s)\A(?!.*embase).*\bd[bp]=[^=]*(?:pubmed|medline|nlm)"),
}
_OVID_MEDLINE = re.compile(r"ovid medline", re.IGNORECASE)


def recognises(head: bytes, context: Context) -> bool:
    return bool(_FIRST_LINES.search(without_colours(head_text(head)[:2000])))


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    return split_before(stream, "TY ")


def parse(chunk: Chunk, context: Context) -> Iterator[Record]:
    for line, tags, _ in tagged_records(chunk, _TAG_LINE, "TY"):
        if "TY" not in tags and "ER" not in tags:  # A database's notes above the first record.
            continue
        if len(tags.get("ER", ())) != 1:
            raise InputError(
                f"line {line}: the record does not run from one TY to one ER, as if cut short; "
                "export the file again"
            )
        yield as_chosen(_record(tags), tags, context.options)


def _record(tags: Tags) -> Record:
    fields: Fields = {field: [first_value(tags, *names)] for field, names in _TAGS.items()}
    fields |= {
        "links": [value for tag in _LINK_TAGS for value in tags.get(tag, ())],
        "abstract": tags.get("AB" if first_value(tags, "AB") else "N2", []),
        "mesh": [[" ".join(value.split()) for value in tags.get("MH", ())]],
        "authors": [[*tags.get("AU", ()), *tags.get("A1", ())]],
    }
    record = build_record(fields, with_labels=True)
    return record._replace(pmid=_bare_pmid(tags) or record.pmid or _ovid_pmid(tags))


def _bare_pmid(tags: Tags) -> int | None:
    source = " ".join(
        f"{tag}={value}" for tag in ("DB", "DP", "UR") for value in tags.get(tag, ())
    ).lower()
    holders = (tag for tag, pattern in _PMID_TAGS.items() if tag in tags and pattern.search(source))
    pmids = (identifiers.parse_pmid(first_value(tags, tag)) for tag in holders)
    return next(filter(None, pmids), None)


def _ovid_pmid(tags: Tags) -> int | None:
    """A reference manager keeps Ovid's DB, but puts its own number under ID, and TI for T1."""
    is_ovids = _OVID_MEDLINE.search(first_value(tags, "DB")) and "T1" in tags
    return identifiers.parse_pmid(first_value(tags, "ID")) if is_ovids else None


FORMAT = Format("RIS", recognises, parse, split)
