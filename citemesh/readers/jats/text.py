"""An article's running text: sections, paragraphs and the citation markers in them."""

import re

from citemesh.readers.items import Part, Section, tidy
from citemesh.readers.jats.markers import LINK_EDGE, mark
from citemesh.readers.jats.references import Bibliography, Target
from citemesh.readers.markup import Element, text_of

_MATHML = "{http://www.w3.org/1998/Math/MathML}"
_SECTIONS = {"sec", "app", "abstract", "ack", "notes"}
_PARAGRAPHS = {"p", "title", "term", "verse-line", "attrib", "preformat", "code"}
# Wherever one of these stands inside a paragraph, it is read after that paragraph.
_BLOCKS = {
    *("fig", "fig-group", "table-wrap", "table-wrap-group", "table", "array", "boxed-text"),
    *("supplementary-material", "media", "list", "def-list", "disp-quote", "statement", "fn"),
    *("speech", "verse-group", "graphic", "chem-struct-wrap"),
}
_SET_APART = {"td", "th", "p", "break", "disp-formula", "label"}
_UNREAD = {
    *("ref-list", "object-id", "permissions", "sec-meta", "alt-text", "long-desc", "label"),
    *(f"{_MATHML}annotation", f"{_MATHML}annotation-xml", "inline-graphic"),
}
_SPECIAL = {"xref", "alternatives", "tex-math", *_BLOCKS, *_SET_APART, *_UNREAD}
_TEX_PREAMBLE = re.compile(r"\A.*\\begin\{document\}|\\end\{document\}.*", re.DOTALL)
_DOI_LINE = re.compile(r"DOI: ?\S+")


class RunningText:
    """Gathers sections and markers in reading order."""

    def __init__(self, bibliography: Bibliography) -> None:
        self.sections: list[Section] = []
        self.markers: list[list[int]] = []
        self._bibliography = bibliography
        self._section = Section("title", ())
        self._paragraphs: list[str] | None = None

    def read(self, element: Element, part: Part, only_citing: bool = False) -> None:
        """With `only_citing`, paragraphs that hold no citation marker are passed over."""
        self._begin(Section(part, ()))
        if part == "abstract":  # Its own title only says "Abstract".
            for child in element:
                self._block(child, only_citing or child.tag == "title")
        else:
            self._block(element, only_citing)

    def read_title(self, parts: list[Element]) -> None:
        """A title and its subtitles make one paragraph, as in MEDLINE."""
        self._begin(Section("title", ()))
        for element in parts:
            self._paragraph(element, only_citing=False)
        if paragraphs := self._paragraphs:
            ended = [text if text[-1] in ".:?!" else f"{text}:" for text in paragraphs[:-1]]
            paragraphs[:] = [" ".join([*ended, paragraphs[-1]])]

    def _begin(self, section: Section) -> None:
        self._section, self._paragraphs = section, None

    def _block(self, element: Element, only_citing: bool) -> None:
        tag = element.tag
        if tag in _PARAGRAPHS:
            self._paragraph(element, only_citing)
        elif tag in _SECTIONS:
            self._subsection(element, only_citing)
        elif tag == "table" or tag == "array":
            # Cells are mostly numbers. A row that cites a work is what the article says of it.
            links = element.iter("xref")
            for row in dict.fromkeys(next(link.iterancestors("tr"), link) for link in links):
                self._paragraph(row, only_citing=True)
        elif tag not in _UNREAD:
            for child in element:
                self._block(child, only_citing)

    def _subsection(self, element: Element, only_citing: bool) -> None:
        outer = self._section
        title = next(element.iterchildren("title"), None)
        heading = text_of(title) or None
        own_category = element.get("sec-type") if element.tag == "sec" else element.tag
        path = [*outer.path, heading] if heading else outer.path
        self._begin(
            Section(outer.part, (), heading or outer.heading, outer.category or own_category, path)
        )
        for child in element:
            self._block(child, only_citing or child is title)
        self._begin(outer)

    def _paragraph(self, element: Element, only_citing: bool) -> None:
        pieces: list[str] = []
        links: list[list[Target]] = []
        blocks: list[Element] = []
        self._flatten(element, pieces, links, blocks)
        if links or not only_citing:
            text = tidy("".join(pieces))
            if links:
                text, markers = mark(text, links, self._bibliography)
                self.markers += markers
            if links or (text and not _DOI_LINE.fullmatch(text)):
                if self._paragraphs is None:
                    self._paragraphs = []
                    self.sections.append(self._section._replace(paragraphs=self._paragraphs))
                self._paragraphs.append(text)
        for block in blocks:
            self._block(block, only_citing)

    def _flatten(
        self, element: Element, pieces: list[str], links: list[list[Target]], blocks: list[Element]
    ) -> None:
        if text := element.text:
            pieces.append(text)
        for child in element:
            tag = child.tag
            if tag not in _SPECIAL:
                if len(child):
                    self._flatten(child, pieces, links, blocks)
                elif text := child.text:
                    pieces.append(text)
            elif tag == "xref":
                known = self._bibliography.targets
                if targets := [known[id_] for id_ in child.get("rid", "").split() if id_ in known]:
                    label = "".join(child.itertext()) if len(child) else child.text or ""
                    pieces += LINK_EDGE, label, LINK_EDGE
                    links.append(targets)
                else:
                    self._flatten(child, pieces, links, blocks)
            elif tag in _BLOCKS:
                pieces.append(" ")
                blocks.append(child)
            elif tag in _SET_APART:
                pieces.append(" ")
                self._flatten(child, pieces, links, blocks)
                pieces.append(" ")
            elif tag == "alternatives":  # One formula, as TeX, MathML and a picture.
                formula = next(child.iterchildren(f"{_MATHML}math"), child)
                self._flatten(formula, pieces, links, blocks)
            elif tag == "tex-math":
                pieces.append(_TEX_PREAMBLE.sub("", child.text or ""))
            if text := child.tail:
                pieces.append(text)
