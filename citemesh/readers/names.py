"""Authors' names, as databases and reference managers spell and join them."""

import re
from collections.abc import Sequence

from citemesh.readers.items import Author, tidy

_INITIALS = re.compile(r"(?:[^\W\d_a-z](?:\.?[ -]|\.)?){1,5}")
_SUFFIX = re.compile(r",? (?:Jr|Sr|II|III|2nd|3rd|4th)\.?(?=,|$| and )")
_NOT_NAME = re.compile(r" \(\d+\)$|, ?null$|,? ?\bet al\.?$", re.IGNORECASE)
_GROUP = re.compile(
    r"\b(?:administration|agency|association|cent(?:er|re)s?|collaborat\w+|committee|consortium|"
    r"council|department|foundation|group|institutes?|investigators|ministry|network|"
    r"organi[sz]ation|society|task force|team|university)\b",
    re.IGNORECASE,
)
_PARTICLES = {"van", "von", "de", "del", "den", "der", "da", "di", "dos", "du", "la", "le", "ter"}


def parse_author(name: str, affiliations: Sequence[str] = ()) -> Author:
    """Read "Curie, Marie", "Curie, M.S.", "Curie MS", "Curie M.S." or "Marie Curie"."""
    name = _NOT_NAME.sub("", tidy(name))
    last_name, comma, fore_name = name.partition(",")
    if comma:
        fore_name = _SUFFIX.sub("", fore_name) or fore_name
    else:
        words = _SUFFIX.sub("", name).split()
        if start := _initials_start(words):
            return Author(" ".join(words[:start]), None, _letters(words[start:]), affiliations)
        if _GROUP.search(name):
            return Author(name, None, None, affiliations)
        start = next((n for n, word in enumerate(words) if word in _PARTICLES), len(words) - 1)
        fore_name, last_name = " ".join(words[:start]), " ".join(words[start:])
    fore_name = fore_name.strip(", ")
    initials = (
        _letters([fore_name])
        if _are_initials(fore_name)
        else "".join([word[0] for word in re.findall(r"[^\s.,-]+", fore_name)])
    )
    return Author(last_name.strip(), fore_name or None, initials or None, affiliations)


def split_authors(text: str) -> list[str]:
    """The names in a text that joins them with "and" or with commas."""
    text = _SUFFIX.sub("", _NOT_NAME.sub("", tidy(text)))
    names: list[str] = []
    pieces = re.split(r",? (?:and|&) ", text)
    if any(_GROUP.search(piece) for piece in pieces) and "," not in text:
        return [text]
    for piece in pieces:
        parts = [part for part in map(str.strip, piece.split(",")) if part]
        # "Ramon Cajal, Santiago Felipe" is one name, unless an initial shows it to be two.
        are_whole = all(" " in part and not _are_initials(part) for part in parts) and (
            len(parts) != 2 or ". " in parts[0]
        )
        if parts and _initials_start(parts[0].split()):  # "Curie M, Curie P"
            names += parts
        elif len(parts) % 2 == 0 and not are_whole:  # "Curie, M., Curie, P."
            names += map(", ".join, zip(parts[::2], parts[1::2], strict=True))
        else:
            names += parts
    return names


def _are_initials(text: str) -> bool:
    """Four capitals in a row are more likely a name."""
    return bool(_INITIALS.fullmatch(text)) and text.isupper() and not re.search(r"\w{4}", text)


def _initials_start(words: list[str]) -> int:
    """Which word begins the initials that follow a surname, or 0."""
    starts = range(max(1, len(words) - 5), len(words))
    return next((start for start in starts if _are_initials(" ".join(words[start:]))), 0)


def _letters(words: list[str]) -> str:
    return "".join(filter(str.isalpha, "".join(words)))
