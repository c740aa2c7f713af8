"""A web page's list of references, and the anchors in it that links in the text point to."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from urllib.parse import unquote

from citemesh.readers.identifiers import parse_doi, parse_pmcid, parse_pmid
from citemesh.readers.items import Reference, tidy
from citemesh.readers.jats.references import Bibliography, Target
from citemesh.readers.markup import Element, text_of
from citemesh.readers.whole.blocks import heading_kind

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_MOST_PLACES = 50
_LIST_NAME = re.compile(r"(?:^|[ _-])(?:ref-?list|cit-list|references|bibliography)(?: |$)", re.I)
_PMID = re.compile(
    r"access_num=(\d+)&link_type=MED|link_type=MED&access_num=(\d+)"
    r"|(?:pubmed\.ncbi\.nlm\.nih\.gov/|/pubmed/|list_uids=|\bPMID:? ?)(\d+)"
)
_DOI = re.compile(r"(?:doi\.org/|access_num=|/doi/(?:\w+/)?)(10\.\d+/[^\s&?#]+)")
_LINK_LABEL = re.compile(
    r"\W*(?:(?:OpenUrl|CrossRef|PubMed|Medline|Web of Science|Google Scholar|ISI|Abstract|FREE"
    r"|Full Text|PMC|article|DOI|View)\W*)*",
    re.IGNORECASE,
)


def take_bibliography(page: Element) -> Bibliography:
    """The entries are emptied, so that they are not read as text."""
    linked = {fragment(link) for link in page.iter("a")} - {""}

    def fit(entries: list[Element]) -> tuple[int, int]:
        return sum(not linked.isdisjoint(names) for names in _anchors(entries)), len(entries)

    entries = max(
        (_entries(place, linked) for place in islice(_places(page), _MOST_PLACES)),
        key=fit,
        default=[],
    )
    bibliography = Bibliography([])
    for number, (entry, names) in enumerate(zip(entries, _anchors(entries), strict=True)):
        target = Target(number, (number + 1,))
        bibliography.references.append(_reference(entry))
        bibliography.entries.append(target)
        bibliography.targets |= dict.fromkeys(names, target)
    for entry in entries:
        entry.clear()
    return bibliography


def fragment(link: Element) -> str:
    """A browser that saves a page may put the page's address before it."""
    return unquote(link.get("href", "").partition("#")[2])


def _places(page: Element) -> Iterator[list[Element]]:
    for element in page.iter("div", "section", "ol", "ul", "dl"):
        if any(_LIST_NAME.search(element.get(name, "")) for name in ("class", "id", "role")):
            yield [element]
    for heading in page.iter(*HEADING_TAGS, "b", "strong", "th"):
        if heading_kind(text_of(heading)) == "references":
            while heading.getparent() is not None and len(text_of(heading.getparent())) < 40:
                heading = heading.getparent()
            yield [*takewhile(lambda e: e.tag not in HEADING_TAGS, heading.itersiblings())]


def _entries(place: list[Element], linked: set[str]) -> list[Element]:
    for tags in (("li",), ("p", "dd", "tr"), ("div",)):
        found = [
            element
            for part in place
            for element in part.iter(*tags)
            if len(text_of(element)) > 20 and (tags != ("div",) or element.get("id") in linked)
        ]
        known = {*found}
        if entries := [each for each in found if known.isdisjoint(each.iterancestors())]:
            return entries
    return []


def _anchors(entries: list[Element]) -> list[list[str]]:
    """Older pages put an empty anchor before each entry, which may end the entry above."""
    names: list[list[str]] = [[] for _ in range(len(entries) + 1)]
    for number, entry in enumerate(entries):
        before = entry.getprevious()
        elements = [before] if before is not None and before.tag in ("a", "dt") else []
        for element in [*elements, *entry.iter()]:
            is_last = len(entry) and element is entry[-1] and not tidy(element.tail)
            is_next = element.tag == "a" and is_last and not text_of(element)
            names[number + bool(is_next)] += filter(None, (element.get("id"), element.get("name")))
    return names[:-1]


def _reference(entry: Element) -> Reference:
    def attribute(name: str) -> str | None:
        return next(filter(None, (element.get(name) for element in entry.iter())), None)

    addresses = " ".join(unquote(link.get("href", "")) for link in entry.iter("a"))
    doi, pmid = attribute("data-doi"), attribute("data-pmid")
    for link in [*entry.iter("a")]:
        if _LINK_LABEL.fullmatch(text_of(link)):
            link.clear(keep_tail=True)
    for item in entry.iter("li", "div"):
        item.tail = f" {item.tail or ''}"
    citation = text_of(entry)
    if not pmid and (found := _PMID.search(f"{addresses} {citation}")):
        pmid = found[found.lastindex or 0]
    if not doi:
        doi = found[1] if (found := _DOI.search(addresses)) else citation
    pmcid = re.search(r"/(PMC\d+)", addresses)
    titles = (e for e in entry.iter("span") if "article-title" in e.get("class", ""))
    return Reference(
        parse_pmid(pmid),
        parse_pmcid(pmcid[1] if pmcid else None),
        parse_doi(doi),
        text_of(next(titles, None)) or None,
        citation or None,
    )
