"""From lines as they were printed or typed to paragraphs and headings."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from citemesh.readers.items import tidy
from citemesh.readers.whole.blocks import Block, ends_sentence, heading_kind, run_in_heading

_MARGIN_LINES = 4  # At each end of a page, where running heads and page numbers stand.
_WIDEST_PRINTED_LINE = 200
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,4}|[ivxl]{1,6})(?: ?(?:of|/) ?\d+)?\W*", re.I)
_LINE_NUMBERS = (re.compile(r"^(\d{1,4})(?: |$)"), re.compile(r"(?:^| )(\d{1,4})$"))
_LIGATURES = {0xFB00 + n: letters for n, letters in enumerate(("ff", "fi", "fl", "ffi", "ffl"))}
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_LAST_WORD = re.compile(r"[^\W\d_]+(?=-$)")
_OPEN_END = re.compile(r"(?:[:,-]|\b(?:of|in|and|for|the|on|with|to|an?|from))$", re.IGNORECASE)
_LOST_BREAK = re.compile(
    r"(?:\b(?=Abstract|ABSTRACT)|(?<=[.)\]] ))(?:\d\.? )?"
    r"([A-Z][A-Za-z]+(?: and [A-Za-z]+)?):?(?= (?:[A-Z]|\[?1\b))"
)


class Line(NamedTuple):
    text: str  # Empty between paragraphs.
    size: float = 0.0


def text_blocks(text: str) -> list[Block]:
    """Plain text, with a line for each paragraph, or wrapped, or with no line breaks left."""
    if text.count("\n") < len(text) // 5000:
        text = _LOST_BREAK.sub(lambda m: f"\n{m[1]}\n" if heading_kind(m[1]) else m[0], text)
    return page_blocks([[*map(Line, page.splitlines())] for page in text.split("\f")])


def page_blocks(pages: Sequence[Sequence[Line]]) -> list[Block]:
    tidied = [[Line(_tidied(text), size) for text, size in page] for page in pages]
    lines = _without_line_numbers([*_without_running_heads(tidied)])
    sizes: Counter[float] = Counter()
    for text, size in lines:
        sizes[size] += len(text)
    body_size = max(sizes, key=sizes.__getitem__, default=0.0)
    ranks = {size: rank for rank, size in enumerate(sorted(sizes, reverse=True), 1)}
    words = Counter(_WORD.findall(" ".join(line.text for line in lines).lower()))
    blocks = []
    for run in _paragraphs(lines, body_size):
        text = "".join(_line_end(a.text, b.text, words) for a, b in pairwise(run)) + run[-1].text
        is_heading = run[0].size > 1.1 * body_size and len(text) < 150 and text[-1] != "."
        level = ranks[run[0].size] if is_heading else 0
        blocks.append(Block(text, level, run[0].size))
    return blocks


def _tidied(text: str) -> str:
    return tidy(text if text.isascii() else re.sub("\xad$", "-", text).translate(_LIGATURES))


def _without_running_heads(pages: list[list[Line]]) -> Iterator[Line]:
    def margin(page: list[Line]) -> dict[int, Line]:
        filled = [place for place, line in enumerate(page) if line.text]
        return {
            place: Line(re.sub(r"\d+", "", page[place].text).strip(), page[place].size)
            for place in filled[:_MARGIN_LINES] + filled[-_MARGIN_LINES:]
            if len(pages) > 1 and len(page[place].text) < _WIDEST_PRINTED_LINE
        }

    margins = [*map(margin, pages)]
    counts = Counter(line for lines in margins for line in {*lines.values()})
    for number, (page, lines) in enumerate(zip(pages, margins, strict=True)):
        for place, line in enumerate(page):
            is_repeated = place in lines and counts[lines[place]] >= min(3, len(pages))
            is_title = number == 0 and place < len(page) / 2  # Running heads may repeat it.
            if place in lines and _PAGE_NUMBER.fullmatch(line.text):
                continue
            if not is_repeated or is_title or heading_kind(line.text):
                yield line


def _without_line_numbers(lines: list[Line]) -> list[Line]:
    """Manuscripts and preprints number every line."""
    for pattern in _LINE_NUMBERS:
        numbers = [int(found[1]) for line in lines if (found := pattern.search(line.text))]
        count_steps = sum(b == a + 1 for a, b in pairwise(numbers))
        if count_steps > max(20, sum(bool(line.text) for line in lines) / 2):
            return [Line(pattern.sub("", text), size) for text, size in lines]
    return lines


def _paragraphs(lines: list[Line], body_size: float) -> Iterator[list[Line]]:
    lengths = [len(line.text) for line in lines]
    is_wrapped = 2 * sum(n for n in lengths if n > _WIDEST_PRINTED_LINE) < sum(lengths)
    run: list[Line] = []
    for place, line in enumerate(lines):
        if not line.text:
            continue
        if run:
            width = max(lengths[max(place - 8, 0) : place + 8] if is_wrapped else [math.inf])
            is_large = line.size > 1.1 * body_size
            if not _runs_on(run[-1], line, width, not lengths[place - 1], is_large):
                yield run
                run = []
        run.append(line)
    if run:
        yield run


def _runs_on(last: Line, line: Line, width: float, is_after_gap: bool, is_large: bool) -> bool:
    if abs(last.size - line.size) > 0.05 * line.size:
        return False
    # A full stop shows the last word of a sentence, alone on its line.
    if any(heading_kind(text) and text[-1] != "." for text in (last.text, line.text)):
        return False
    if line.text[0].islower() and not ends_sentence(last.text):
        return line.text.split()[0] != "by" or len(line.text) > 30  # Not a title page's "by".
    if is_after_gap or ((found := run_in_heading(line.text)) and ". " not in line.text[: found[1]]):
        return False
    if is_large or _LAST_WORD.search(last.text[-3:]):
        return True
    if _OPEN_END.search(last.text[-6:]) and len(last.text) > 20:
        return True
    room = len(last.text) + len(line.text.partition(" ")[0])
    return width < _WIDEST_PRINTED_LINE and room > max(0.85 * width, 30)


def _line_end(text: str, following: str, words: Counter[str]) -> str:
    """A hyphen at a line's end is kept if the rest of the document shows that it belongs there."""
    if not text.endswith("-") or text.endswith(" -"):
        return text + " "
    head, tail = _LAST_WORD.search(text[-40:]), _WORD.match(following)
    if not (head and tail and tail[0][0].islower()):
        return text
    first, second = head[0].lower(), tail[0].partition("-")[0]
    joined, hyphened = words[first + second], words[f"{first}-{second}"]
    # Each half has been counted once, here.
    are_words = min(words[first], words[second]) > 1 and min(len(first), len(second)) > 3
    return text if hyphened > joined or (not joined and are_words) else text[:-1]
