"""From the links in a paragraph to citation markers, with ranges and authors' names made whole."""

import re

from citemesh.readers.items import MARKER_END, MARKER_START
from citemesh.readers.jats.references import Bibliography, Target
from citemesh.runtime.errors import InputError

# Stands on both sides of a link's text until the paragraph is tidied, which drops sentinels.
LINK_EDGE = "{`~@~`}"
MAX_RANGE = 100

_DASH = r"\s?[-\u2010-\u2015\u2212~]{1,2}\s?"
_RANGE_GAP = re.compile(rf"[\])]?{_DASH}[\[(]?")
_NUMBERED = re.compile(r"\W*+(?:[A-Z]?\d{1,3}\b\W*+)*+")
_NUMBER_OR_RANGE = re.compile(rf"(\d+)(?:[\])]?{_DASH}[\[(]?[A-Z]?(\d+))?")
_YEAR = re.compile(r"\(?(?:1[6-9]|20)\d\d[a-z]?\)?")
_AUTHORS = re.compile(r"(?:[^\W\d]|[-\u2010\u2011'\u2019.,& ])+[(\[]?")
_NAME_PARTICLES = {"et", "al", "and", "de", "del", "den", "der", "van", "von", "la", "da", "s"}
_LONGEST_AUTHORS = 90


def mark(
    text: str, links: list[list[Target]], bibliography: Bibliography
) -> tuple[str, list[list[int]]]:
    """The text with sentinels, and the places in the reference list that each marker cites."""
    pieces = text.split(LINK_EDGE)
    if len(pieces) != 2 * len(links) + 1:
        raise InputError(f"the text holds {LINK_EDGE}, which citemesh reserves; remove it")
    gaps: list[str] = []
    labels: list[str] = []
    cited: list[list[Target]] = []
    for gap, label, targets in zip(pieces[::2], pieces[1::2], links, strict=False):
        if (
            cited
            and _RANGE_GAP.fullmatch(gap)
            and _NUMBERED.fullmatch(labels[-1])
            and _NUMBERED.fullmatch(label)
        ):
            labels[-1] += gap + label
            cited[-1] += _between(cited[-1][-1].entry, targets[0].entry, bibliography) + targets
            continue
        if len(label) > 2:
            if _YEAR.fullmatch(label):
                first_work = bibliography.references[targets[0].places[0] - 1]
                start = _authors_start(gap, first_work.citation or "")
                gap, label = gap[:start], gap[start:] + label
            elif _NUMBERED.fullmatch(label):
                targets = _listed(label, targets, bibliography)
        gaps.append(gap)
        labels.append(label)
        cited.append(targets)
    marked = [
        f"{gap}{MARKER_START}{label}{MARKER_END}" for gap, label in zip(gaps, labels, strict=True)
    ]
    places = [sorted({place for target in group for place in target.places}) for group in cited]
    return "".join(marked) + pieces[-1], places


def _between(first: int, last: int, bibliography: Bibliography) -> list[Target]:
    return bibliography.entries[first + 1 : last] if last - first <= MAX_RANGE else []


def _listed(label: str, targets: list[Target], bibliography: Bibliography) -> list[Target]:
    """One link may print "2-4, 7" and name only some of them."""
    spans = [(int(low), int(high or low)) for low, high in _NUMBER_OR_RANGE.findall(label)]
    if sum(high - low + 1 for low, high in spans) <= len(targets):
        return targets
    # Printed numbers follow the list's order. The link names the first, unless it is another.
    entry = targets[0].entry
    shift = -1 if any(low <= entry + 1 <= high for low, high in spans) else entry - spans[0][0]
    listed = [
        target
        for low, high in spans
        if low + shift >= 0 and high - low <= MAX_RANGE
        for target in bibliography.entries[low + shift : high + shift + 1]
    ]
    return targets + listed


def _authors_start(gap: str, citation: str) -> int:
    """Some publishers link only the year of "Smith et al., 2004". Finds where the names begin."""
    surname = re.match(r"[^\W\d][^\W\dA-Z]*", citation)
    start = gap.rfind(surname[0], -_LONGEST_AUTHORS) if surname else -1
    if start < 0 or gap[start - 1 : start].isalpha() or not _AUTHORS.fullmatch(gap, start):
        return len(gap)
    words = re.findall(r"\w+", gap[start:])
    is_names = all(not word.islower() or word in _NAME_PARTICLES for word in words)
    return start if is_names else len(gap)
