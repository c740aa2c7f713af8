"""What stands in for the abstract of a document that has none. Models read the abstract most."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from citemesh.readers.items import MARKER_END, MARKER_START, Section, tidy
from citemesh.readers.whole.blocks import is_prose

STAND_IN = "stand-in"  # The section's category.
WORDS = 300
_OPENING_WORDS = 200
_MARKER = re.compile(f"{MARKER_START}[^{MARKER_END}]*{MARKER_END}")
_SENTENCE = re.compile(r"(?:\S+ ){4,80}?\S*[.?!](?= [A-Z]|$)|(?:\S+ ){0,80}\S+")
_WORD = re.compile(r"[^\W\d_]{4,}")


def stand_in(title: str, body: Sequence[Section]) -> Section:
    """The most typical sentences. An opening under no heading may be the abstract, and is kept."""
    paragraphs = [tidy(_MARKER.sub("", text)) for section in body for text in section.paragraphs]
    paragraphs = [*filter(is_prose, paragraphs)] or paragraphs
    sentences = [*dict.fromkeys(s for text in paragraphs for s in _SENTENCE.findall(text))]
    words = [{*_WORD.findall(sentence.lower())} for sentence in sentences]
    counts = Counter(word for each in words for word in each)
    in_title = {*_WORD.findall(title.lower())}
    # A word says most about the subject if it recurs, but not in every other sentence.
    weights = {
        word: math.log(count) * math.log(len(sentences) / count) * (2 if word in in_title else 1)
        for word, count in counts.items()
    }
    lengths = [sentence.count(" ") + 1 for sentence in sentences]
    scores = [
        math.fsum(weights[word] for word in each) / (length + 10)
        for each, length in zip(words, lengths, strict=True)
    ]
    chosen: set[int] = set()
    count_words = 0
    places = range(len(sentences))
    best_first = sorted(places, key=lambda place: -scores[place])
    for order, limit in (places, 0 if body[0].heading else _OPENING_WORDS), (best_first, WORDS):
        for place in order:
            if count_words < limit and place not in chosen:
                chosen.add(place)
                count_words += lengths[place]
    return Section("abstract", [" ".join(sentences[p] for p in sorted(chosen))], category=STAND_IN)
