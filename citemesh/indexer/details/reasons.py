"""Why each detail was suggested, in a line, read from the signals that its ranker scored."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from citemesh.indexer.details.steps import PREFIXES, signals_of
from citemesh.indexer.explanation import contributions
from citemesh.store import sql_files
from citemesh.store.sealed import Relations

type Signals = Mapping[str, Any]


def reasons(batch: Relations, kind: str, is_wanted: pl.Series) -> pl.Series:
    """For the wanted ones among the rows of a kind's scores."""
    rows = batch.frame(signals_of(kind)).filter(is_wanted)
    if "class_id" in rows.columns:
        words = _weightiest_words(batch, kind, rows)
        rows = rows.join(words, ["doc_id", "class_id"], "left", maintain_order="left")
    clauses = {"major": _of_major, "concepts": _of_concept}.get(kind, _of_class)
    lines = (". ".join(clauses(row)) or "It often went with such texts" for row in rows.to_dicts())
    return pl.Series("reason", [f"{line}." for line in lines], pl.String)


def _weightiest_words(batch: Relations, kind: str, rows: pl.DataFrame) -> pl.DataFrame:
    doc_ids = batch.get("doc_ids")
    pairs = pl.DataFrame({"doc_id": doc_ids}).join(
        rows.select("doc_id", label_id="class_id").unique(), "doc_id", maintain_order="left"
    )
    matrices = (batch.get("vector_matrix"), batch.get(f"{PREFIXES[kind]}_weights"))
    batch.build("tokens", "vocabulary", "stop_words")
    script = sql_files.script("lookups/weightiest_words")
    return batch.database.frame(script, weights=contributions(pairs, doc_ids, *matrices))


def _of_major(signals: Signals) -> Iterator[str]:
    if signals["title_matches"]:
        yield "Named in the title"
    elif uses := signals["abstract_matches"]:
        yield f"Named {_times(uses)} in the abstract"
    if signals["major_votes"]:
        share = signals["major_votes"] / signals["votes"]
        yield f"A major topic in about {share:.0%} of the similar articles that have it"
    elif share := signals["share_major"]:
        yield f"In training, a major topic about {share:.0%} of the time"


def _of_class(signals: Signals) -> Iterator[str]:
    if words := signals["words"]:
        yield f"Words that speak for it: {', '.join(words)}"
    if paired := signals.get("count_paired"):
        yield f"In training, this heading had it {paired:,} of {signals['count_assigned']:,} times"
    elif share := signals.get("subbranch_share"):
        yield f"In training, about {share:.0%} of such headings had it"
    if count := signals["count_similar"]:
        yield f"Given to {count} of the most similar articles"


def _of_concept(signals: Signals) -> Iterator[str]:
    yield f"Named in the {'title' if signals['in_title'] else 'abstract'} as “{signals['term']}”"
    if named := signals["count_named"]:
        yield f"In training, listed {signals['count_right']:,} of the {named:,} times it was named"


def _times(count: float) -> str:
    return "once" if count == 1 else f"{count:.0f} times"
