"""A paper written out as plain text, PDF and Word, with what real ones have round their text."""

import io
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import docx
from docx.shared import Pt
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

Role = Literal["title", "heading", "subheading", "text", "small", "page break"]
Piece = tuple[Role, str]

_FONTS = {
    "title": ("Helvetica-Bold", 17),
    "heading": ("Helvetica-Bold", 12),
    "subheading": ("Times-Italic", 10),
    "text": ("Times-Roman", 10),
    "small": ("Times-Roman", 8),
}
_SYLLABLE_END = re.compile(r"(?<=[a-z]{2}[aeiounrs])(?=[bcdfgmptv][aeiou][a-z]{2})")


class Layout(NamedTuple):
    two_columns: bool = False  # In a PDF.
    numbered_lines: bool = False  # In a PDF of one column.
    wrapped: bool = False  # In plain text.
    styled: bool = True  # In Word: styles, or only bold and larger type.
    running_head: str = ""


def as_text(pieces: Sequence[Piece], layout: Layout) -> bytes:
    texts = [text for _, text in pieces if text]
    if layout.wrapped:
        return "\n\n".join(textwrap.fill(text, 78) for text in texts).encode()
    return "\n".join(texts).encode()


def as_word(pieces: Sequence[Piece], layout: Layout) -> bytes:
    document, out = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = layout.running_head
    for role, text in pieces:
        if role == "page break":
            document.add_page_break()
        elif role in ("text", "small"):
            document.add_paragraph(text)
        elif layout.styled:
            document.add_heading(text, ("title", "heading", "subheading").index(role))
        else:
            run = document.add_paragraph().add_run(text)
            run.bold, run.font.size = True, Pt(14 if role == "title" else 11)
    document.save(out)
    return out.getvalue()


def as_pdf(pieces: Sequence[Piece], layout: Layout, password: str | None = None) -> bytes:
    out = io.BytesIO()
    canvas = Canvas(out, (595, 842), encrypt=password)
    lefts, width = ((50, 305), 240) if layout.two_columns else ((75,), 445)
    column, height, count_lines = 0, 780.0, 0

    def end_page() -> None:
        canvas.setFont(*_FONTS["small"])
        canvas.drawString(50, 810, layout.running_head)
        canvas.drawString(290, 30, f"Page {canvas.getPageNumber()}")
        canvas.showPage()

    for role, text in pieces:
        if role == "page break":
            end_page()
            column, height = 0, 780
            continue
        font, size = _FONTS[role]
        for line in _lines(text, font, size, width):
            if height < 60:
                column, height = (column + 1) % len(lefts), 780
                if not column:
                    end_page()
            canvas.setFont(font, size)
            if layout.numbered_lines and not layout.two_columns:
                count_lines += 1
                canvas.drawRightString(60, height, str(count_lines))
            canvas.drawString(lefts[column], height, line)
            height -= 1.25 * size
        height -= 0 if layout.two_columns and role == "text" else 6
    end_page()
    canvas.save()
    return out.getvalue()


def _lines(text: str, font: str, size: int, width: int) -> Iterator[str]:
    line, room = "", float(width)
    for word in text.split():
        if line and stringWidth(word, font, size) > room:
            cuts = [found.start() for found in _SYLLABLE_END.finditer(word)]
            cut = max((c for c in cuts if stringWidth(word[:c], font, size) < room), default=0)
            yield f"{line}{word[:cut]}-" if cut else line.rstrip()
            line, room, word = "", width, word[cut:]
        line += f"{word} "
        room -= stringWidth(f"{word} ", font, size)
    yield line.rstrip()
