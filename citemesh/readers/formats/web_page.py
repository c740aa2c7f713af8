"""An article saved from a journal's or a preprint server's site, as HTML."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from lxml import etree

from citemesh.readers import identifiers
from citemesh.readers.fields import Fields, build_record
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Record, tidy
from citemesh.readers.jats.markers import LINK_EDGE, mark
from citemesh.readers.jats.references import Bibliography, Target
from citemesh.readers.markup import Element, root_tag, text_of
from citemesh.readers.text import decoded, head_text
from citemesh.readers.whole import limits
from citemesh.readers.whole.blocks import Block, heading_kind, is_prose
from citemesh.readers.whole.division import divided
from citemesh.readers.whole.html_references import HEADING_TAGS, fragment, take_bibliography
from citemesh.runtime.errors import InputError

_START = re.compile(r"(?:<!--.*?-->\s*)*+<(?:!doctype html|html|head\b|body\b)", re.I | re.DOTALL)
_UNREAD = ("head", "script", "style", "noscript", "template", "svg", "nav", "aside", "footer")
_CONTROLS = ("button", "select", "dialog", "annotation", "annotation-xml")
_BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "li", "ul", "ol", "dt", "dd", "tr"),
    *("table", "caption", "figure", "figcaption", "blockquote", "pre", "hr", "center"),
    *HEADING_TAGS,
}
_ARTICLE = "//article | //main | //*[@role='main' or contains(@class, 'fulltext-view')]"


def recognises(head: bytes, context: Context) -> bool:
    return bool(_START.match(head_text(head))) or root_tag(head) == "html"


def parse(chunk: Chunk, context: Context) -> Iterator[Record]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = etree.fromstring(decoded(chunk.content).encode(), parser)
    if page is None or parser.error_log.filter_from_fatals():
        raise InputError("the web page is empty or nested too deeply; save it as PDF")
    meta: dict[str, list[str]] = {}
    for tag in page.iter("meta"):
        if content := tidy(tag.get("content")):
            meta.setdefault(tag.get("name", "").lower(), []).append(content)

    def first(*names: str) -> str:
        return next((meta[name][0] for name in names if name in meta), "")

    etree.strip_elements(page, *_UNREAD, *_CONTROLS, with_tail=False)
    bibliography = take_bibliography(page)
    blocks = _Text(bibliography).of(_article(page))
    limits.check_length(sum(len(block.text) for block in blocks))
    kinds = {heading_kind(block.text) for block in blocks}
    has_parts = not kinds.isdisjoint(("abstract", "introduction", "references"))
    if not (first("citation_title") or (has_parts and any(is_prose(b.text) for b in blocks))):
        raise InputError(
            "this is a web page (root <html>) with no article in it, as a failed download or a "
            "sign-in leaves; download the data again"
        )
    abstract = "" if "abstract" in kinds else first("citation_abstract", "dcterms.abstract")
    text = divided(blocks, first("citation_title", "dc.title"), abstract)
    fields: Fields = {
        "id": [PurePath(context.file_name).stem],
        "pmid": [identifiers.parse_pmid(first("citation_pmid"))],
        "doi": [first("citation_doi", "dc.identifier")],
        "journal": [first("citation_journal_title")],
        "year": [first("citation_publication_date", "citation_date", "dc.date")],
        "authors": [meta.get("citation_author") or first("citation_authors")],
    }
    yield build_record(fields, with_labels=False)._replace(
        sections=text.sections, markers=text.markers, reference_list=bibliography.references
    )


def _article(page: Element) -> Element:
    """The innermost part that is marked as the article, and has most of the page's paragraphs."""

    def length(element: Element) -> int:
        return sum(len(text_of(paragraph)) for paragraph in element.iter("p"))

    most = 0.7 * length(page)
    return [page, *(part for part in page.xpath(_ARTICLE) if length(part) > most)][-1]


class _Text:
    """Gathers paragraphs and headings in reading order."""

    def __init__(self, bibliography: Bibliography) -> None:
        self._bibliography = bibliography
        self._blocks: list[Block] = []
        self._pieces: list[str] = []
        self._links: list[list[Target]] = []
        self._count_linked = 0  # Characters in links that are not citations.

    def of(self, root: Element) -> list[Block]:
        self._read(root)
        self._end_block("")
        return self._blocks

    def _read(self, element: Element) -> None:
        tag = element.tag
        if tag == "a" and (target := self._bibliography.targets.get(fragment(element))):
            self._pieces += LINK_EDGE, text_of(element), LINK_EDGE
            self._links.append([target])
            return
        if tag == "a" and element.get("href"):
            self._count_linked += len(text_of(element))
        if tag in _BLOCKS:
            self._end_block("")
        self._pieces += " " if tag in ("br", "td", "th") else "", element.text or ""
        for child in element:
            if child.get("hidden") is None:
                self._read(child)
            self._pieces.append(child.tail or "")
        if tag in _BLOCKS:
            self._end_block(tag)

    def _end_block(self, tag: str) -> None:
        text = tidy("".join(self._pieces))
        if self._links:
            text, markers = mark(text, self._links, self._bibliography)
            self._blocks.append(Block(text, markers=markers))
        elif text and tag in HEADING_TAGS:
            self._blocks.append(Block(text, int(tag[1]), size=7 - int(tag[1])))
        elif self._count_linked < 0.7 * len(text):  # The rest are menus.
            self._blocks.append(Block(text))
        self._pieces, self._links, self._count_linked = [], [], 0


FORMAT = Format("HTML article", recognises, parse, looseness=-1)
