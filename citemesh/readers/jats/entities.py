"""The named characters of the JATS DTD, which is never fetched."""

import re
from html.entities import html5

_NAMED = re.compile(rb"&(?!amp;|lt;|gt;|#)(?:b\.)?(\w+;)")
# HTML has all but the ISO names of Greek letters. These are in Unicode's order, from alpha.
_GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
_CHARACTERS = html5 | {
    f"{case(name)}gr;": case(chr(code))
    for code, name in enumerate(_GREEK.split(), 0x3B1)
    for case in (str.lower, str.upper)
}


def with_numbered_entities(xml: bytes) -> bytes:
    return _NAMED.sub(_numbered, xml)


def _numbered(found: re.Match[bytes]) -> bytes:
    characters = _CHARACTERS.get(found[1].decode(), "")
    return b"".join(b"&#%d;" % ord(character) for character in characters) or found[0]
