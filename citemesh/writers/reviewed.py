"""Records whose headings a person chose, in the shape that the writers take."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from citemesh.store.reviews import Entry

_EVIDENCE: Entry = {
    "statement": None,
    **dict.fromkeys(("matches", "scattered_words", "terms", "similar_articles"), ()),
    **dict.fromkeys(("cited_papers", "citing_passages"), ()),
    **dict.fromkeys(("count_similar", "count_similar_carrying", "count_cited_carrying"), 0),
}
_DETAILS = pl.List(pl.Struct({"ui": pl.String, "name": pl.String, "score": pl.Float64}))
_COLUMNS: dict[str, Any] = {
    **{"id": pl.String, "pmid": pl.Int32, "ui": pl.String, "name": pl.String},
    **{"score": pl.Float64, "warning": pl.String, "status": pl.String},
    **{"major": pl.Boolean, "qualifiers": _DETAILS},
}


@dataclass
class Reviewed:
    """Stands in for `Predictions`. It gives the accepted headings, and no others unless asked."""

    reviews: list[Entry]
    kinds: Sequence[str]  # The lists that each record is to have.
    with_undecided: bool = False
    is_explained: bool = False

    def records(self, *fields: str, with_evidence: bool = True) -> list[Entry]:
        with_evidence &= self.is_explained
        names = ("id", "pmid", "doi", "title", *fields)
        return [
            {name: review.get(name) for name in names}
            | {kind: self._chosen(review.get(kind, []), with_evidence) for kind in self.kinds}
            | {name: review[name] for name in ("warning", *["paragraphs"] * with_evidence)}
            for review in self.reviews
        ]

    def frame(self) -> pl.DataFrame:
        lists = dict.fromkeys((kind for kind in self.kinds if kind != "headings"), _DETAILS)
        rows = [r | heading for r in self.records() for heading in r["headings"] or [{}]]
        return pl.DataFrame(rows, _COLUMNS | lists)

    def _chosen(self, entries: list[Entry], with_evidence: bool) -> list[Entry]:
        wanted = ("accepted", *["suggested"] * self.with_undecided)
        return [self._shown(e, with_evidence) for e in entries if e["status"] in wanted]

    def _shown(self, entry: Entry, with_evidence: bool = False) -> Entry:
        hidden = ("added", "reason", "major_reason", "evidence")
        shown = {key: value for key, value in entry.items() if key not in hidden}
        is_added = entry.get("score") is None
        shown["score"] = 1.0 if is_added else entry["score"]
        if "qualifiers" in entry:
            shown["qualifiers"] = [*map(self._shown, entry["qualifiers"])]
        if self.is_explained:
            shown["reason"] = entry.get("reason") or "Chosen in review." * is_added
            if entry.get("major") and entry.get("major_reason"):
                shown["major_reason"] = entry["major_reason"]
        if with_evidence:
            shown["evidence"] = _EVIDENCE | (entry.get("evidence") or {})
        return shown
