"""One document as Word's .docx, read as if its tracked changes were accepted."""

import io
import math
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePath

from lxml import etree

from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.items import Record, tidy
from citemesh.readers.limits import check_expansion, check_record_size
from citemesh.readers.markup import Element
from citemesh.readers.whole import limits
from citemesh.readers.whole.blocks import Block
from citemesh.readers.whole.division import divided
from citemesh.runtime.errors import InputError

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# A text box is stored twice, the second time for older programs.
_UNREAD = ("{*}Fallback", f"{_W}moveFrom", f"{_W}del")
_SIGNS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_UNREAD_STYLE = re.compile(r"toc \d|table of figures|.*bibliography")
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"  # Of .doc, and of any file with a password.


def recognises(head: bytes, context: Context) -> bool:
    if head.startswith(_OLD_CONTAINER) and context.suffix == ".docx":
        raise InputError(
            "the Word file is locked with a password, or is a renamed .doc; "
            "open it, and save a copy as .docx without a password"
        )
    if (
        head.startswith(b"{\\rtf")
        or (head.startswith(_OLD_CONTAINER) and context.suffix == ".doc")
        or (head.startswith(b"PK") and b"opendocument.text" in head[:100])
    ):
        raise InputError("citemesh does not read .doc, .rtf or .odt; save it as .docx or PDF")
    return head.startswith(b"PK\x03\x04") and (
        b"word/document" in head or context.suffix == ".docx"
    )


def parse(chunk: Chunk, context: Context) -> Iterator[Record]:
    import docx

    with zipfile.ZipFile(io.BytesIO(chunk.content)) as archive:
        check_expansion(len(chunk.content), sum(part.file_size for part in archive.infolist()))
        text_size = sum(p.file_size for p in archive.infolist() if p.filename.endswith(".xml"))
        check_record_size(text_size, "the document's XML")
    try:
        document = docx.Document(io.BytesIO(chunk.content))
    except KeyError, ValueError, etree.XMLSyntaxError:
        raise InputError("the Word file is damaged or has macros; save it again as .docx") from None
    styles = {style.style_id: style.element for style in document.styles}
    body = document.element.body
    etree.strip_elements(body, *_UNREAD)
    blocks = [block for paragraph in body.iter(f"{_W}p") for block in _blocks(paragraph, styles)]
    limits.check_length(sum(len(block.text) for block in blocks))
    if not blocks:
        raise InputError("the Word file has no text; if it holds scans, run text recognition (OCR)")
    yield divided(blocks)._replace(own_id=PurePath(context.file_name).stem)


def _blocks(paragraph: Element, styles: dict[str, Element]) -> Iterator[Block]:
    def setting(element: Element | None, path: str) -> str:
        found = None if element is None else element.find(_W + path.replace("/", f"/{_W}"))
        return "" if found is None else str(found.get(f"{_W}val", ""))

    style = styles.get(setting(paragraph, "pPr/pStyle") or "Normal")
    name = setting(style, "name").lower()  # English, whatever the language of the program.
    if _UNREAD_STYLE.fullmatch(name):
        return
    outline = setting(paragraph, "pPr/outlineLvl") or setting(style, "pPr/outlineLvl")
    level = (int(outline) + 1) % 10 if outline.isdecimal() else 0  # 9 is for ordinary text.
    half_points = setting(paragraph, "r/rPr/sz") or setting(style, "rPr/sz")
    size = math.inf if name == "title" else int(half_points) / 2 if half_points.isdecimal() else 11
    text = "".join(
        _SIGNS.get(piece.tag) or piece.text or ""
        for piece in paragraph.iter(f"{_W}t", *_SIGNS)
        if next(piece.iterancestors(f"{_W}p")) is paragraph  # Not in a text box within it.
    )
    for line in [text] if level or size > 13 else text.split("\n"):
        if line := tidy(line):
            yield Block(line, level, size)


FORMAT = Format("Word (.docx)", recognises, parse, limits.whole_document, looseness=-1)
