"""One document as PDF. Its text is taken in the order in which the file draws it."""

import codecs
import math
import re
import statistics
import string
import threading
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.identifiers import parse_doi
from citemesh.readers.items import Record
from citemesh.readers.whole import limits
from citemesh.readers.whole.division import divided
from citemesh.readers.whole.lines import Line, page_blocks
from citemesh.runtime.errors import InputError

_PDFIUM = threading.Lock()  # The library must not be called from two threads at once.
_LINE = re.compile(r"[^\r\n\ufffe]+\ufffe?")  # U+FFFE is PDFium's hyphen at the end of a line.
_FEWEST_LETTERS = 20  # On a page with text.
_SCANNED = "run text recognition (OCR) on it, for example with OCRmyPDF"
_PADDING = string.whitespace.encode() + codecs.BOM_UTF8  # What some web servers send first.


def recognises(head: bytes, context: Context) -> bool:
    return head.lstrip(_PADDING).startswith(b"%PDF-")


def parse(chunk: Chunk, context: Context) -> Iterator[Record]:
    import pypdfium2 as pdfium

    try:
        with _PDFIUM, pdfium.PdfDocument(chunk.content.lstrip(_PADDING)) as document:
            pages = _pages(document)
            # Publishers put the DOI here. One that is printed on a page may be another work's.
            doi = parse_doi(
                document.get_metadata_value("doi") or document.get_metadata_value("Subject")
            )
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(
                "the PDF is locked with a password; open it, and save a copy without one"
            ) from None
        raise InputError("the PDF is cut short or damaged; copy or download it again") from None
    yield divided(page_blocks(pages))._replace(own_id=PurePath(context.file_name).stem, doi=doi)


def _pages(document: Any) -> list[list[Line]]:
    if len(document) > limits.PAGES:
        raise InputError(
            f"the PDF has {len(document):,} pages, past the limit of {limits.PAGES:,}; "
            "give each work in it as a file of its own"
        )
    pages = []
    count_characters = 0
    for page in document:
        text_page = page.get_textpage()
        count_characters += text_page.count_chars()
        limits.check_length(count_characters)
        pages.append(_lines(text_page))
        page.close()
    _check_readable(pages)
    return pages


def _check_readable(pages: list[list[Line]]) -> None:
    texts = ["".join(line.text for line in page) for page in pages]
    # A library may add a cover to a scan, or stamp the same line on each of its pages.
    distinct = {re.sub(r"[\W\d]+", "", text) for text in texts}
    if 4 * sum(len(text) >= _FEWEST_LETTERS for text in distinct) < len(pages):
        raise InputError(f"the PDF's pages are pictures without text, as in a scan; {_SCANNED}")
    text = re.sub(r"[\s.]+", "", "".join(texts))
    if 2 * len(re.sub(r"\W+", "", text)) < len(text):
        raise InputError(f"the PDF's fonts do not say which letters they draw; {_SCANNED}")


def _lines(text_page: Any) -> list[Line]:
    """With an empty line wherever the page leaves more room than usual."""
    from pypdfium2 import raw

    matrix = raw.FS_MATRIX()

    def size_at(index: int) -> float:
        raw.FPDFText_GetMatrix(text_page.raw, index, matrix)
        scale = math.hypot(matrix.c, matrix.d)
        return round(float(raw.FPDFText_GetFontSize(text_page.raw, index)) * scale, 1)

    lines: list[Line] = []
    heights: list[float] = []
    for found in _LINE.finditer(text_page.get_text_range()):
        if not (words := [word.start() for word in re.finditer(r"\S+", found[0])]):
            continue
        start, text = found.start(), found[0].replace("\ufffe", "-")
        size = max(size_at(start + words[len(words) * third // 3]) for third in (1, 2))
        if min(abs(matrix.a), abs(matrix.b)) > 0.3 * max(abs(matrix.a), abs(matrix.b)):
            continue  # A watermark, set at a slant.
        height = text_page.get_charbox(start + words[0], loose=True)[1]
        if lines and abs(heights[-1] - height) < 0.6 * max(size, lines[-1].size):
            # PDFium breaks the line at a superscript.
            longer = max(lines[-1], Line(text, size), key=lambda line: len(line.text))
            lines[-1] = Line(f"{lines[-1].text} {text}", longer.size)
        else:
            lines.append(Line(text, size))
            heights.append(height)
    steps = [
        (above - below) / (line.size or 1)
        for above, below, line in zip(heights, heights[1:], lines[1:], strict=False)
    ]
    usual = min(statistics.median([step for step in steps if step > 0] or [0]), 2.4)
    spaced = lines[:1]
    for step, line in zip(steps, lines[1:], strict=True):
        spaced += [Line(""), line] if step > 1.3 * usual else [line]
    return spaced


FORMAT = Format("PDF", recognises, parse, limits.whole_document, looseness=-1)
