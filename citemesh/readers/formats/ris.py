"""RIS, as reference managers and bibliographic databases export it."""

import re
from collections.abc import Iterator
from typing import IO

from citemesh.readers import identifiers
from citemesh.readers.fields import Fields, build_record
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Record
from citemesh.readers.tagged import Tags, as_chosen, first_value, split_before, tagged_records
from citemesh.readers.text import head_text
from citemesh.runtime.errors import InputError

_TAG_LINE = re.compile(r"\n([A-Z][A-Z\d])(?:  -| -(?= |\n|$)) ?")
_PMID_LINK = re.compile(r"(?:pubmed\.ncbi\.nlm\.nih\.gov/|/pubmed/|\bPMID:?\s*)(\d+)")


def recognises(head: bytes, context: Context) -> bool:
    return bool(re.search(r"(?:^|[\r\n])TY {1,2}- ?\w+\s+\w\w {1,2}-", head_text(head)[:2000]))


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
    pmcid = re.search(r"PMC\d+", first_value(tags, "C2"))
    links = [link for link in tags.get("UR", ()) if "doi.org/" in link]
    fields: Fields = {
        "id": [first_value(tags, "ID")],
        "pmid": [_pmid(tags)],
        "pmcid": [pmcid and pmcid[0]],
        "doi": [first_value(tags, "DO", "DI") or (links[0] if links else "")],
        "title": [first_value(tags, "TI", "T1", "CT", "BT")],
        "abstract": tags.get("AB" if first_value(tags, "AB") else "N2", []),
        "journal": [first_value(tags, "JF", "T2", "JO", "JA", "J2")],
        "year": [first_value(tags, "PY", "Y1", "DA")],
        "mesh": [[" ".join(value.split()) for value in tags.get("MH", ())]],
        "authors": [[*tags.get("AU", ()), *tags.get("A1", ())]],
    }
    return build_record(fields, with_labels=True)


def _pmid(tags: Tags) -> int | None:
    """An accession number is a PMID only if the record is PubMed's: Embase's look the same."""
    databases = " ".join([*tags.get("DB", ()), *tags.get("DP", ())])
    is_pubmed = re.search("pubmed|medline|nlm", databases, re.IGNORECASE)
    holders = ("PM", "AN") if is_pubmed and "embase" not in databases.lower() else ("PM",)
    if pmid := identifiers.parse_pmid(first_value(tags, *holders)):
        return pmid
    places = (value for tag in ("UR", "L2", "AN", "U2") for value in tags.get(tag, ()))
    found = _PMID_LINK.search(" ".join(places))
    return identifiers.parse_pmid(found[1]) if found else None


FORMAT = Format("RIS", recognises, parse, split)
