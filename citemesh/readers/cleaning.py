"""What is not the author's text: leftover markup, publishers' notices and placeholders.

`cleaned` is applied to every record, from any reader or from a caller.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from citemesh.readers.items import MARKER_START, Record, Section, plain_sections, tidy

# Only known tags, since "<" is also "less than".
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[\w#%-]+))*+\s*/?>"""
_INLINE = re.compile(
    r"</?(?:[ibua]|em|strong|su[bp]|inf|scp?|span|font|small|img|italic|bold|underline|monospace|"
    r"ext-link|xref|uri|email|named-content|styled-content|inline-formula|tex-math|"
    rf"math|m[ino]|mrow|msu[bp]|mtext|(?:mml|jats|ce|ns\d):[\w-]+){_ATTRIBUTES}",
    re.IGNORECASE,
)
_BREAK = re.compile(
    r"</?(?:jats:|ce:|ns\d:)?(?:p|para|br|break|div|sec|li|ul|ol|list|list-item|t[rdh]|table|"
    rf"h\d|title|abstract|abstracttext){_ATTRIBUTES}",
    re.IGNORECASE,
)
_HEADING_TAG = r"(?:h\d|(?:jats:|ns\d:)?title)"
_HEADING = re.compile(rf"<{_HEADING_TAG}{_ATTRIBUTES}(.{{0,200}}?)</{_HEADING_TAG}>", re.IGNORECASE)
# Some exporters escape twice. Without its semicolon, "&reg" is more likely a piece of a link.
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z]\w{1,30};)")

_PLACEHOLDER = re.compile(
    r"\W*(?:(?:(?:title|abstract) )?(?:not available|unavailable)|in process citation|"
    r"no (?:title|abstract)(?: is)?(?: available| provided)?(?: for this article)?)\W*",
    re.IGNORECASE,
)
_LONGEST_PLACEHOLDER = 50

_YEAR = r"(?:19|20)\d\d"
_SIGN = r"(?:©|\([cC]\))"
# A notice starts a sentence, so that "SPSS© 20" and "(c) 2000 controls" stay.
_CLOSING_NOTICE = re.compile(
    rf"""(?:^|(?<=[.!?])|(?<=[.!?][)\]"'”]))\s*(?:
        (?:Crown\ )?Copyright:?\ ?(?:{_SIGN}|{_YEAR}\b|of\ .{{1,200}}\ is\ the\ property\ of)
        | © | \([cC]\)\ ?{_YEAR},?\ (?:[A-Z]|by\ )
        | This\ article\ is\ protected\ by\ copyright | All\ rights\ reserved
        | Published\ by\ (?:Elsevier|Oxford\ University|the\ BMJ|John\ Wiley|Wolters)
    )
    | ©\ ?(?:Copyright\ )?{_YEAR}\b | \[ABSTRACT\ FROM\ [A-Z]+\] | \((?i:PsycInfo\ Database\ Record)
    | \(ABSTRACT\ TRUNCATED[A-Z\d\ ]*\)""",
    re.VERBOSE,
)
# Looking for these first is many times quicker than the pattern.
_NOTICE_SIGNS = ("©", "(c)", "(C)", "opyright", "All rights", "Published by", "ABSTRACT ", "(Psyc")
_LONGEST_NOTICE = 700
_PLAIN_WORD = re.compile(r"\b[a-z]{4,}\b")
_FEWEST_PLAIN_WORDS = 4
_LEGAL = re.compile(
    r"©|\(c\)|right|licen[cs]|permi[st]|publi[sc]|article|abstract|warrant|re-?use", re.IGNORECASE
)
# A notice that text may follow. It ends at the last full stop among the publisher's names.
_NAMED_NOTICE = re.compile(
    rf"(?:Copyright:? ?{_SIGN}?|{_SIGN}) ?(?:(?:The )?Author\(?s?\)? )?{_YEAR}\b"
    r"(?:(?:[ ,.&()/-]|[A-Z]\w*+|(?:by|the|of|and|for|on behalf|et al|s|licensee|part|"
    r"rights reserved)\b){0,60}\.)?"
)


def cleaned(record: Record) -> Record:
    if record.journal and "&" in record.journal:
        record = record._replace(journal=tidy(without_markup(record.journal)))
    sections: list[Section] = []
    for section in record.sections:
        is_parsed = section.part == "body" and record.source_kind == "jats"
        if not is_parsed and any(map(_may_hold_markup_or_nothing, section.paragraphs)):
            sections += _pieces(section)
        else:
            sections.append(section)
    places = [place for place, section in enumerate(sections) if section.part == "abstract"]
    if places:
        _drop_notices(sections, places)
    return record if sections == record.sections else record._replace(sections=sections)


def _may_hold_markup_or_nothing(text: str) -> bool:
    return "&" in text or ">" in text or len(text) <= _LONGEST_PLACEHOLDER


def is_placeholder(text: str) -> bool:
    """Whether it only says that there is no title or abstract, as "[Not Available]." does."""
    return len(text) <= _LONGEST_PLACEHOLDER and bool(_PLACEHOLDER.fullmatch(text))


def without_markup(text: str) -> str:
    """Blank lines stand where tags ended a paragraph."""
    return _without_tags(_unescaped(text))


def without_colours(text: str) -> str:
    """Lines copied from a terminal may begin with a colour's code, which would hide their tag."""
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def _without_tags(text: str) -> str:
    return _INLINE.sub("", _BREAK.sub("\n\n", text))


def _unescaped(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        name = found[1]
        if name.startswith("#"):
            return html.unescape(f"&{name}")
        return html5.get(name, f"&{name}")

    return _ENTITY.sub(character, text)


def _pieces(section: Section) -> Iterator[Section]:
    """The section without markup, cut where the markup held a heading."""
    text = "\n\n".join(section.paragraphs)
    if section.part != "body" and not section.heading and is_placeholder(text):
        return
    has_markup = ("&" in text and _ENTITY.search(text)) or (
        "<" in text and ">" in text and (_INLINE.search(text) or _BREAK.search(text))
    )
    if not has_markup or MARKER_START in text:
        yield section
    elif section.part == "title":
        yield from plain_sections(without_markup(text), None)
    else:
        opening, *rest = _HEADING.split(_unescaped(text))
        headings = [section.heading, *(tidy(_without_tags(name)) or None for name in rest[::2])]
        for heading, piece in zip(headings, [opening, *rest[1::2]], strict=True):
            for plain in plain_sections(None, _without_tags(piece)):
                yield section._replace(paragraphs=plain.paragraphs, heading=heading)


def _drop_notices(sections: list[Section], places: list[int]) -> None:
    """From both ends of the abstract, whose sections stand at these places."""
    first = sections[places[0]]
    if first.paragraphs and (notice := _NAMED_NOTICE.match(first.paragraphs[0])):
        rest = [first.paragraphs[0][notice.end() :].lstrip(" .,"), *first.paragraphs[1:]]
        sections[places[0]] = first._replace(paragraphs=[*filter(None, rest)])
    for place in reversed(places):
        while paragraphs := sections[place].paragraphs:
            if (text := _without_notice(paragraphs[-1])) == paragraphs[-1]:
                break
            kept = [*filter(None, [*paragraphs[:-1], text])]
            sections[place] = sections[place]._replace(paragraphs=kept)
        if paragraphs:
            break
    for place in reversed(places):
        if not sections[place].paragraphs:
            del sections[place]


def _without_notice(paragraph: str) -> str:
    start = max(0, len(paragraph) - _LONGEST_NOTICE)
    if not any(map(paragraph[start:].__contains__, _NOTICE_SIGNS)):
        return paragraph
    found = _CLOSING_NOTICE.search(paragraph, start)
    if not found or MARKER_START in paragraph[found.start() :]:
        return paragraph
    before, notice = paragraph[: found.start()].rstrip(), paragraph[found.start() :].lstrip()
    after = notice[named.end() :] if (named := _NAMED_NOTICE.match(notice)) else notice
    # The author's text may go on, as with key messages below the notice.
    if any(
        len(_PLAIN_WORD.findall(sentence)) >= _FEWEST_PLAIN_WORDS and not _LEGAL.search(sentence)
        for sentence in after.split(". ")
    ):
        return f"{before} {after.lstrip(' .,')}".strip() if named else paragraph
    return before
