"""An article's reference list, and the places in it that each id stands for."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from citemesh.readers.identifiers import parse_doi, parse_pmcid, parse_pmid
from citemesh.readers.items import Reference, tidy
from citemesh.readers.markup import Element, text_of

_CITATIONS = {"element-citation", "mixed-citation", "nlm-citation", "citation"}
_FIELDS = ("pub-id", "object-id", "ext-link", "uri", "article-title", "source", "year")
_SHARED_WORDS = 0.7
_HREF = "{http://www.w3.org/1999/xlink}href"


class Target(NamedTuple):
    entry: int  # Which <ref>, from 0. One may hold several works.
    places: tuple[int, ...]  # In the list of works, from 1.


class Bibliography:
    def __init__(self, parts: list[Element]) -> None:
        self.references: list[Reference] = []
        self.entries: list[Target] = []
        self.targets: dict[str, Target] = {}
        for part in parts:
            for element in part.iter("ref"):
                self._add(element)

    def _add(self, element: Element) -> None:
        works = [
            child
            for child in element
            if child.tag in _CITATIONS or child.tag == "citation-alternatives"
        ] or [element]
        entry, first = len(self.entries), len(self.references) + 1
        references = [*map(_reference, works)]
        is_one = len(works) == 2 and works[0].tag != works[1].tag and _are_one(*references)
        if is_one:
            printed_first = references if works[0].tag == "mixed-citation" else references[::-1]
            references = [Reference(*(a or b for a, b in zip(*printed_first, strict=True)))]
        self.references += references
        for place, work in enumerate(works, first):
            if work_id := work.get("id"):
                self.targets[work_id] = Target(entry, (first if is_one else place,))
        places = tuple(range(first, first + len(references)))
        self.entries.append(Target(entry, places))
        if entry_id := element.get("id"):
            self.targets[entry_id] = self.entries[-1]


def _are_one(first: Reference, second: Reference) -> bool:
    """SciELO gives each work twice, as printed and in fields. Elsewhere two may be two works."""
    for one, other in zip(first[:3], second[:3], strict=True):
        if one and other:
            return one == other
    words = [{*re.findall(r"\w+", (each.citation or "").casefold())} for each in (first, second)]
    return len(words[0] & words[1]) >= _SHARED_WORDS * min(map(len, words))


def _reference(work: Element) -> Reference:
    found: dict[str, str | None] = {}
    named: dict[str, Element] = {}
    for field in work.iter(_FIELDS):
        tag = field.tag
        if tag == "pub-id" or tag == "object-id":
            found.setdefault(field.get("pub-id-type", "").lower(), field.text)
        elif tag == "ext-link" or tag == "uri":
            address = unquote(field.get(_HREF) or field.text or "")
            found.setdefault(_linked_id_type(field.get("ext-link-type", ""), address), address)
        elif tag not in named:
            named[tag] = field
    title = text_of(named.get("article-title")) or None
    if work.tag == "citation-alternatives":
        work = next(work.iterchildren("mixed-citation"), work)
    if work.tag == "mixed-citation" or "year" not in named:
        citation = tidy(etree.tostring(work, method="text", encoding=str, with_tail=False))
    else:  # The fields have no punctuation between them, so a short form is made.
        author = text_of(next(work.iter("surname", "collab"), None))
        year, source = text_of(named["year"]), text_of(named.get("source"))
        citation = ". ".join(filter(None, (author, year, title, source)))
    pmid = parse_pmid(found.get("pmid") or found.get("medline"))
    doi = parse_doi(found.get("doi"))
    if not doi and not pmid:
        doi = parse_doi(citation)
    pmcid = parse_pmcid(found.get("pmcid") or found.get("pmc"))
    return Reference(pmid, pmcid, doi, title, citation or None)


def _linked_id_type(link_type: str, address: str) -> str:
    if link_type in ("doi", "pmid", "pmcid"):
        return link_type
    if "doi.org/" in address:
        return "doi"
    if link_type == "pubmed" or "nih.gov/pubmed/" in address or "//pubmed.ncbi" in address:
        return "pmid"
    return "pmcid" if "/articles/PMC" in address else ""
