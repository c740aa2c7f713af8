"""Titles and abstracts as web services give them, with a few HTML or JATS tags left in."""

import html
import re

from citemesh.readers.items import Section, plain_sections, tidy

# Only known tags, since "<" is also "less than".
_INLINE = re.compile(
    r"</?(?:[ibua]|em|strong|su[bp]|scp?|span|italic|bold|underline|ext-link|(?:mml|jats):[\w-]+)"
    r"(?:\s+[\w:-]+=\"[^\"<>]*\")*\s*/?>",
    re.IGNORECASE,
)
_BREAK = re.compile(r"</?(?:jats:)?(?:p|br|div|sec|li|ul|ol)\s*/?>", re.IGNORECASE)
_HEADING = re.compile(r"<(?:h\d|(?:jats:)?title)>([^\n]{0,200}?)</(?:h\d|(?:jats:)?title)>")


def without_tags(text: str) -> str:
    return html.unescape(_INLINE.sub("", _BREAK.sub("\n\n", text)) if "<" in text else text)


def html_sections(title: str, abstract: str) -> list[Section]:
    opening, *rest = _HEADING.split(abstract)
    sections = plain_sections(without_tags(title), without_tags(opening))
    for heading, text in zip(rest[::2], rest[1::2], strict=True):
        for section in plain_sections(None, without_tags(text)):
            sections.append(section._replace(heading=tidy(without_tags(heading)) or None))
    return sections
