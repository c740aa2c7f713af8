"""The documents whose titles and abstracts are most like those of given articles."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from citemesh.runtime.errors import InputError
from citemesh.runtime.progress import Progress
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.selection import select_documents
from citemesh.store.stems import stems_of
from citemesh.workflows.given_articles import GivenArticle, absence, some_of, stored_articles

MAX_RESULTS = 200_000
_PAIRS_AT_ONCE = 4_000_000  # Of a query and a document.
_MEMORY_SHARE = 0.1  # What the warehouse is read for once is not worth keeping. The rest spills.
_SCHEMA: dict[str, Any] = {
    **{"query": pl.String, "rank": pl.Int32, "score": pl.Float64, "id": pl.String},
    **{"doc_id": pl.Int64, "pmid": pl.Int64, "doi": pl.String, "year": pl.Int32},
    **{"journal": pl.String, "title": pl.String},
    "headings": pl.List(pl.Struct({"ui": pl.String, "name": pl.String, "major": pl.Boolean})),
}


@dataclass(frozen=True)
class Similar:
    # query, rank, score, id, doc_id, pmid, doi, year, journal, title, headings
    documents: pl.DataFrame
    titles: dict[str, str | None]  # Of each query.
    notes: list[str]  # On the articles that gave no result.


def similar(
    warehouse: Database,
    articles: Sequence[GivenArticle],
    limit: int,
    where: str | None,
    together: bool,
    progress: Progress,
) -> Similar:
    """One list for each article or, `together`, one for all of them."""
    count_lists = 1 if together else len(articles)
    if not 0 < limit * count_lists <= MAX_RESULTS:
        raise InputError(f"--limit cannot be {limit}; give 1 to {MAX_RESULTS // count_lists:,}")
    warehouse.limit(_MEMORY_SHARE)
    given = pl.DataFrame(
        [(0 if together else n, n, a.doc_id, a.title, a.abstract) for n, a in enumerate(articles)],
        dict.fromkeys(("list_no", "query_no", "doc_id"), pl.Int64)
        | dict.fromkeys(("title", "abstract"), pl.String),
        orient="row",
    )
    eligible = select_documents(warehouse, where) if where else np.empty(0, np.int64)
    progress("Counting words", 0)
    with warehouse.registered(query_stems=_query_stems(warehouse, given), eligible=eligible):
        warehouse.run("searching/stem_counts")
        warehouse.run("searching/query_weights")
        warehouse.run("searching/stem_matches", [not where])
    step = max(_PAIRS_AT_ONCE // max(warehouse.value("select count(*) from text_lengths"), 1), 1)
    pieces = []
    for first in range(0, count_lists, step):
        progress("Finding similar documents", first / count_lists)
        query, bounds = sql_files.script("searching/nearest"), [first, first + step - 1, limit]
        pieces.append(warehouse.frame(query, bounds, given=given))
    nearest = pl.concat(pieces).sort("list_no", "score", "doc_id", descending=[False, True, True])

    queries = [GivenArticle("all", title="the articles together")] if together else articles
    answered = set(nearest["list_no"])
    alone = [a.id for n, a in enumerate(queries) if a.is_known and n not in answered]
    unknown = [article.id for article in articles if not article.is_known]
    notes = [absence(unknown)] if unknown else []
    if alone:
        notes.append(f"no other document shares a word with: {some_of(alone)}")
    titles = {query.id: query.title or query.abstract for query in queries if query.is_known}
    return Similar(_described(warehouse, nearest, queries), titles, notes)


def _query_stems(warehouse: Database, given: pl.DataFrame) -> pl.DataFrame:
    words = warehouse.arrow(sql_files.script("searching/query_words"), queries=given)
    return (
        pl.DataFrame(words.append_column("stem", stems_of(words["spelling"])))
        .group_by("query_no", "count_words", "stem")
        .agg(pl.col("tf").sum())
        .join(given.select("query_no", "list_no"), on="query_no")
        .with_columns(stem_no=pl.col("stem").rank("dense"))
    )


def _described(
    warehouse: Database, nearest: pl.DataFrame, queries: Sequence[GivenArticle]
) -> pl.DataFrame:
    stored = stored_articles(warehouse, nearest["doc_id"])
    ranked = nearest.with_columns(rank=pl.col("doc_id").cum_count().over("list_no"))
    rows = [
        vars(stored[doc_id])
        | {"query": queries[list_no].id, "rank": rank, "score": round(score, 4)}
        | {"headings": _headings(stored[doc_id])}
        for list_no, doc_id, score, rank in ranked.iter_rows()
    ]
    return pl.DataFrame(rows, _SCHEMA)


def _headings(article: GivenArticle) -> list[dict[str, object]]:
    """Major topics first."""
    listed = [{"ui": h.ui, "name": h.name, "major": h.is_major} for h in article.topics()]
    return sorted(listed, key=lambda heading: (not heading["major"], heading["name"]))
