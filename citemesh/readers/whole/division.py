"""Any long text, divided into title, abstract and body. Front matter and references are dropped."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citemesh.readers.english import is_english
from citemesh.readers.items import MARKER_START, Part, Record, Section, plain_sections, tidy
from citemesh.readers.whole import limits
from citemesh.readers.whole.blocks import (
    Block,
    Kind,
    ends_sentence,
    heading_kind,
    is_entry,
    is_notice,
    is_prose,
    run_in_heading,
)
from citemesh.readers.whole.lines import text_blocks
from citemesh.readers.whole.stand_in import stand_in
from citemesh.readers.whole.title import find_title, title_text

LONGEST_ABSTRACT = 1200  # In words, as are the next five.
_LONGEST_NAMED_ABSTRACT = 2000  # MEDLINE allows 10,000 characters.
_USUAL_ABSTRACT = 600  # The most that is taken for an abstract on weak signs.
_SHORTEST_ABSTRACT = 25
_LONGEST_ABSTRACT_PART = 250
_LONGEST_PREAMBLE = 1500  # After more prose than this, "Abstract" opens a chapter.
_FRONT_BLOCKS = 60
_FRONT_PASSAGES = 300
_REFERENCES_LINE = re.compile(r"\n[ \t#\f]*+(?:References|REFERENCES|Bibliography):?[ \t\r]*\n")
_ABSTRACT_LINE = re.compile(r"\n[ \t#\f]*+(?:Abstract|ABSTRACT):?[ \t\r]*\n")


class _Passage(NamedTuple):
    """A heading, or none, and the paragraphs up to the next."""

    heading: Block | None
    kind: Kind | None
    blocks: list[Block]

    @property
    def text(self) -> str:
        return " ".join(block.text for block in self.blocks)

    @property
    def count_words(self) -> int:
        return sum(block.count_words for block in self.blocks)


def is_whole_document(text: str, is_called_abstract: bool = False) -> bool:
    """Too long for an abstract, or with headings that an abstract does not have inside it."""
    longest = _LONGEST_NAMED_ABSTRACT if is_called_abstract else LONGEST_ABSTRACT
    if len(text) > 4 * longest and len(text.split(None, longest)) > longest:
        return True
    return "\n" in text and bool(_REFERENCES_LINE.search(text) or _ABSTRACT_LINE.search(text))


def divided_text(text: str, title: str = "", abstract: str = "") -> Sequence[Section]:
    limits.check_length(len(text))
    return divided(text_blocks(text), title, abstract).sections


def divided(blocks: Sequence[Block], title: str = "", abstract: str = "") -> Record:
    """A title or an abstract that is known already is used in place of the document's own."""
    blocks, title = [block for block in blocks if block.text], tidy(title)
    front = _front(blocks)
    if title:
        own = next((b for b in front if b.text.casefold() == title.casefold()), None)
    elif own := find_title(front):
        title = title_text(own, front)
    others = [block for block in blocks if block is not own]
    summary, body = _abstract_and_body([*_without_asides(_passages(others))])
    if not (summary or body or abstract):  # No sentences: perhaps slides, or a list.
        body = [_Passage(None, None, others)]
    if abstract:
        known = tidy(abstract)
        body = body if _is_same(summary, known) else summary + body
        summary = []
    elif not summary and sum(passage.count_words for passage in body) <= LONGEST_ABSTRACT:
        summary, body = body, []
    sections, rest = [*_sections(summary, "abstract")], [*_sections(body, "body")]
    if rest and not (sections or abstract):
        sections = [stand_in(title, rest)]
    markers = [m for passage in summary + body for block in passage.blocks for m in block.markers]
    return Record("other", plain_sections(title, abstract) + sections + rest, markers=markers)


def _is_same(summary: list[_Passage], known: str) -> bool:
    words = [word for passage in summary for word in passage.text.split()]
    return 2 * sum(map({*known.split()}.__contains__, words)) >= len(words)


def _front(blocks: Sequence[Block]) -> Sequence[Block]:
    """Where the title may stand: above the first heading, or above the first long paragraph."""
    for place, block in enumerate(blocks[:_FRONT_BLOCKS]):
        is_text = block.count_words > 60 and is_prose(block.text) and not is_notice(block.text)
        if (is_text or heading_kind(block.text)) and find_title(blocks[:place]):
            return blocks[:place]
        if is_text or heading_kind(block.text) == "introduction":
            # A PDF may draw its title after the text.
            return [later for later in blocks[:_FRONT_BLOCKS] if later.size > 1.3 * block.size > 0]
    return blocks[:_FRONT_BLOCKS]


def _passages(blocks: Sequence[Block]) -> Iterator[_Passage]:
    passage = _Passage(None, None, [])
    for block in blocks:
        text = block.text
        # An entry may be broken just before the last word of "... Nature Methods."
        is_in_references = passage.kind == "references"
        kind = None if is_in_references and text.endswith(".") else heading_kind(text)
        if kind or (not block.markers and (block.level or _is_heading(text, passage))):
            yield passage
            passage = _Passage(block, kind, [])
        elif not is_in_references and (run_in := run_in_heading(text)):
            yield passage
            kind, length = run_in
            rest = block._replace(text=text[length:])
            passage = _Passage(Block(text[:length].rstrip(" .:|-\u2013\u2014")), kind, [rest])
            if kind == "aside":  # "Funding: ..." is one paragraph.
                yield passage
                passage = _Passage(None, None, [])
        elif is_in_references and _is_argument(text):  # The next chapter.
            yield passage
            passage = _Passage(None, None, [block])
        elif block.markers or not (is_notice(text) or is_entry(text)):
            passage.blocks.append(block)
    yield passage


def _is_heading(text: str, passage: _Passage) -> bool:
    """A short line without a full stop, after the end of a sentence."""
    if len(text) > 100 or passage.kind == "references":
        return False
    if not passage.blocks:  # The first part of a structured abstract.
        return passage.kind == "abstract" and text.count(" ") < 4 and not ends_sentence(text)
    words = text.lstrip("0123456789.# ")
    is_line = words[:1].isupper() and text[-1] not in ".,;" and MARKER_START not in text
    return is_line and ends_sentence(passage.blocks[-1].text) and not is_notice(text)


def _is_argument(text: str) -> bool:
    """Prose without the years, pages and initials of a list of references."""
    count_signs = len(re.findall(r"[\d.]", text))
    return len(text) > 500 and count_signs < 0.025 * len(text) and is_prose(text)


def _without_asides(passages: Iterator[_Passage]) -> Iterator[_Passage]:
    aside_level = 0
    for passage in passages:
        level = passage.heading.level if passage.heading else 0
        if passage.kind in ("aside", "references"):
            aside_level = level
            yield _Passage(None, "aside", [])  # Where it stood, an abstract ends.
        elif passage.kind or not 0 < aside_level < level:
            aside_level = 0
            yield passage


def _abstract_and_body(passages: list[_Passage]) -> tuple[list[_Passage], list[_Passage]]:
    found = []
    count_before = 0
    for place, passage in enumerate(passages[:_FRONT_PASSAGES]):
        if passage.kind == "abstract":
            summary, rest = _opening_abstract(passages[place:])
            text = " ".join(each.text for each in summary)
            # So much prose above the abstract is not just front matter.
            above = passages[:place] if count_before > _LONGEST_ABSTRACT_PART else []
            rest = _from_first_prose(above) + _from_first_prose(rest)
            if text.count(" ") >= _SHORTEST_ABSTRACT or (text and not rest):
                if is_english(text):
                    return summary, rest
                found.append((summary, rest))
        count_words = sum(block.count_words for block in passage.blocks if is_prose(block.text))
        count_before += count_words
        if count_before > _LONGEST_PREAMBLE or (count_words and passage.kind == "introduction"):
            break
    if found:
        return found[0]
    body = _from_first_prose(passages)
    if body:  # Many journals print the abstract without a heading.
        summary, rest = _opening_abstract(body)
        count_words = sum(passage.count_words for passage in summary)
        is_followed = any(passage.kind == "introduction" for passage in rest[:6])
        is_structured = len(summary) > 2 and any(each.kind == "conclusion" for each in summary)
        if (is_followed or is_structured) and 60 <= count_words <= _USUAL_ABSTRACT:
            return summary, _from_first_prose(rest)
    return [], body


def _opening_abstract(passages: list[_Passage]) -> tuple[list[_Passage], list[_Passage]]:
    """The abstract that the passages open with, and the rest."""
    first = passages[0]
    if first.kind == "abstract" or first.kind is None:
        if first.count_words > LONGEST_ABSTRACT * (1 if first.kind else 0.5) or (
            first.count_words > _USUAL_ABSTRACT and not _has_introduction(passages)
        ):
            return _cut(first, passages[1:])
        passages = [_Passage(None, None, first.blocks), *passages[1:]]
    # A structured abstract has short parts, up to its conclusion or the paper's own introduction.
    taken = passages[:1]
    for passage in passages[1:]:
        has_text = any(each.count_words > 5 for each in taken)
        is_expected = not has_text or (len(taken) > 1 and passage.kind == "section")
        if passage.count_words > _LONGEST_ABSTRACT_PART * (1.5 if is_expected else 1):
            break
        if has_text and (
            passage.kind in ("introduction", "aside")
            or (
                passage.kind == "abstract"
                and is_english(taken[-1].text) != is_english(passage.text)
            )
            or taken[-1].kind == "conclusion"
            or (taken[0].count_words > 120 and not taken[0].heading)
            or sum(each.count_words for each in taken) > _USUAL_ABSTRACT
        ):
            break
        taken.append(passage)
    return taken, passages[len(taken) :]


def _has_introduction(passages: list[_Passage]) -> bool:
    return any(passage.kind == "introduction" for passage in passages)


def _cut(first: _Passage, rest: list[_Passage]) -> tuple[list[_Passage], list[_Passage]]:
    """No heading ends the abstract, so it is taken to end with its first long paragraph."""
    count_words = 0
    for place, block in enumerate(first.blocks, 1):
        count_words += block.count_words
        if 100 <= count_words <= _USUAL_ABSTRACT:
            before, after = first.blocks[:place], first.blocks[place:]
            return [_Passage(None, None, before)], [_Passage(None, None, after), *rest]
    return [], [first, *rest]


def _from_first_prose(passages: list[_Passage]) -> list[_Passage]:
    """Without the names, addresses and dates that stand above the text."""
    for number, passage in enumerate(passages):
        for place, block in enumerate(passage.blocks):
            if block.markers or is_prose(block.text):
                above = [each._replace(blocks=[]) for each in passages[:number][-1:] if each.kind]
                if passage.kind:
                    return passages[number:]
                return [
                    *above,
                    passage._replace(blocks=passage.blocks[place:]),
                    *passages[number + 1 :],
                ]
    return []


def _sections(passages: list[_Passage], part: Part) -> Iterator[Section]:
    outline: list[tuple[int, str]] = []
    for heading, kind, blocks in passages:
        if heading:
            level = heading.level or (1 if kind else 99)
            outline = [*(entry for entry in outline if entry[0] < level), (level, heading.text)]
        if blocks:
            path = [text for _, text in outline]
            yield Section(part, [b.text for b in blocks], path[-1] if path else None, None, path)
