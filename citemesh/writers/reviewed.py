"""Records whose headings a person chose, in the shape that the writers take."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from citemesh.store.reviews import KINDS, Entry

_EVIDENCE: Entry = {
    **dict.fromkeys(("matches", "scattered_words", "terms", "similar_articles"), ()),
    **dict.fromkeys(("cited_papers", "citing_passages"), ()),
    **dict.fromkeys(("count_similar", "count_similar_carrying", "count_cited_carrying"), 0),
}
_COLUMNS = {
    **{"id": pl.String, "pmid": pl.Int32, "ui": pl.String, "name": pl.String},
    **{"score": pl.Float64, "warning": pl.String},
}


@dataclass
class Reviewed:
    """Stands in for `Predictions`. It gives the accepted headings, and no others unless asked."""

    reviews: list[Entry]
    with_undecided: bool = False
    is_explained: bool = False

    def records(self, *fields: str, with_evidence: bool = True) -> list[Entry]:
        with_evidence &= self.is_explained
        names = ("id", "pmid", "doi", "title", *fields)
        return [
            {name: review.get(name) for name in names}
            | {kind: self._chosen(review[kind], with_evidence) for kind in KINDS if kind in review}
            | {name: review[name] for name in ("warning", *["paragraphs"] * with_evidence)}
            for review in self.reviews
        ]

    def frame(self) -> pl.DataFrame:
        rows = [r | heading for r in self.records() for heading in r["headings"] or [{}]]
        return pl.DataFrame(rows, _COLUMNS)

    def _chosen(self, entries: list[Entry], with_evidence: bool) -> list[Entry]:
        wanted = ("accepted", *["suggested"] * self.with_undecided)
        return [self._shown(e, with_evidence) for e in entries if e["status"] in wanted]

    def _shown(self, entry: Entry, with_evidence: bool) -> dict[str, Any]:
        hidden = ("kind", "added", "reason", "evidence")
        shown = {key: value for key, value in entry.items() if key not in hidden}
        shown["score"] = _score(entry)
        if "qualifiers" in entry:
            shown["qualifiers"] = [q | {"score": _score(q)} for q in entry["qualifiers"]]
        if self.is_explained:
            shown["reason"] = entry.get("reason") or ("added in review" * entry["added"])
        if with_evidence:
            shown["evidence"] = entry.get("evidence") or _EVIDENCE
        return shown


def _score(entry: Entry) -> float:
    """What a person added is certain."""
    return 1.0 if entry.get("score") is None else float(entry["score"])
