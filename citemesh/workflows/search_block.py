"""A PubMed search for one concept, drafted from known articles and tried on them."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from citemesh.model.choices import CHECK_TAGS
from citemesh.workflows.given_articles import GivenArticle, Topic

_MOST_HEADINGS = 5
# A further heading must bring this share of the articles, and at most this share of all others.
_LEAST_GAIN, _WIDEST = 0.05, 0.05
# So that in a warehouse with few other documents, all headings are taken as equally rare.
_PRIOR_DOCUMENTS = 100


class Candidate(NamedTuple):
    ui: str
    name: str
    exploded: frozenset[str]  # Itself and all under it, as PubMed searches it.
    count_others: int  # The warehouse's other indexed documents that it finds,
    count_all_others: int  # and how many there are.

    @property
    def share_of_others(self) -> float | None:
        return self.count_others / self.count_all_others if self.count_all_others else None

    @property
    def background(self) -> float:
        return (self.count_others + 1) / (self.count_all_others + _PRIOR_DOCUMENTS)


class Line(NamedTuple):
    search: str  # Such as "Asthma"[Mesh].
    found: frozenset[int]  # Places in the list of articles.


@dataclass(frozen=True)
class SearchBlock:
    headings: list[Line]
    words: list[Line]

    @property
    def query(self) -> str:
        return " OR ".join(line.search for line in [*self.headings, *self.words])


def choose_headings(
    candidates: Sequence[Candidate], topics: Sequence[Sequence[Topic]]
) -> list[Candidate]:
    """One by one, the heading that finds most of the articles left, weighted by its rarity.

    An article counts twice where the heading is a major topic of it.
    """
    carriers: dict[str, dict[int, int]] = {}
    for place, own in enumerate(topics):
        for topic in own:
            carriers.setdefault(topic.ui, {})[place] = 1 + topic.is_major
    reach: dict[str, dict[int, int]] = {candidate.ui: {} for candidate in candidates}
    for candidate in candidates:
        for ui in candidate.exploded & carriers.keys():
            for place, weight in carriers[ui].items():
                reach[candidate.ui][place] = max(weight, reach[candidate.ui].get(place, 0))
    left = {place for place, own in enumerate(topics) if own}
    least = max(2, _LEAST_GAIN * len(left))
    usable = [candidate for candidate in candidates if candidate.ui not in CHECK_TAGS]
    chosen: list[Candidate] = []

    def merit(candidate: Candidate) -> tuple[float, int, str]:
        gain = sum(weight for place, weight in reach[candidate.ui].items() if place in left)
        return -gain * math.log(candidate.background), -len(candidate.exploded), candidate.ui

    while usable and len(chosen) < _MOST_HEADINGS:
        best = max(usable, key=merit)
        chosen = [*(earlier for earlier in chosen if earlier.ui not in best.exploded), best]
        left -= reach[best.ui].keys()
        usable = [
            candidate
            for candidate in usable
            if candidate.background <= _WIDEST and len(left & reach[candidate.ui].keys()) >= least
        ]
    return chosen


def search_block(
    chosen: Sequence[Candidate],
    terms: Mapping[str, Sequence[str]],
    articles: Sequence[GivenArticle],
) -> SearchBlock:
    """The headings, and those of their `terms` that the articles' titles and abstracts use.

    Only what indexers assigned finds an article: PubMed knows nothing of suggestions.
    """
    assigned = [{topic.ui for topic in article.topics()} for article in articles]
    headings = [
        Line(
            f'"{one.name.replace('"', " ")}"[Mesh]',
            frozenset(place for place, own in enumerate(assigned) if own & one.exploded),
        )
        for one in chosen
    ]
    texts = [f" {_plain(a.title)} | {_plain(a.abstract)} " for a in articles]
    own = [term for one in chosen for term in [one.name, *terms.get(one.ui, ())]]
    words = _used(own, dict(enumerate(texts)))
    # Only for an article that is still missed: a narrower heading's terms, and then the first
    # part of a name such as "Pacemaker, Artificial".
    narrower = [term for one in chosen for ui in one.exploded for term in terms.get(ui, ())]
    for further in (narrower, [one.name.partition(",")[0] for one in chosen]):
        found = frozenset().union(*(line.found for line in headings), *words.values())
        missed = {place: text for place, text in enumerate(texts) if place not in found}
        words = _used([*words, *_used(further, missed)], dict(enumerate(texts)))
    lines = [Line(f'"{phrase}"[tiab]', found) for phrase, found in words.items()]
    return SearchBlock(headings, sorted(lines, key=lambda line: -len(line.found)))


def _used(terms: Sequence[str], texts: Mapping[int, str]) -> dict[str, frozenset[int]]:
    """The texts that use each term. One that is inverted, or holds a shorter one, is left out."""
    phrases = {_plain(term) for term in terms if "," not in term} - {""}
    known = {word for text in texts.values() for word in text.split()}
    used: dict[str, frozenset[int]] = {}
    for phrase in sorted(phrases, key=lambda phrase: (len(phrase), phrase)):
        if known.issuperset(phrase.split()) and not any(f" {p} " in f" {phrase} " for p in used):
            used[phrase] = frozenset(n for n, text in texts.items() if f" {phrase} " in text)
            if not used[phrase]:
                del used[phrase]
    return used


def _plain(text: str | None) -> str:
    """As PubMed reads a phrase: case and punctuation do not count."""
    return " ".join(re.findall(r"[^\W_]+", (text or "").lower()))
