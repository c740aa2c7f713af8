"""The headings of a few known articles, and a search that would find them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from citemesh.runtime.errors import InputError, QueryError
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.workflows.given_articles import GivenArticle, Topic, absence, some_of
from citemesh.workflows.search_block import Candidate, SearchBlock, choose_headings, search_block

# From records, and the name of a vocabulary, to lines of `predict --format jsonl`.
type Suggest = Callable[[list[dict[str, Any]], str], list[dict[str, Any]]]

_TERMS = """
    select concept_id, list(term) from concept_terms
    where source = 'MeSH' and concept_id in (select unnest(?::varchar[])) group by concept_id
"""
_GRID: dict[str, Any] = {
    **{"number": pl.Int64, "id": pl.String, "ui": pl.String, "name": pl.String},
    **{"major": pl.Boolean, "qualifiers": pl.List(pl.String), "score": pl.Float64},
}
_ARTICLES = {
    **{"number": pl.Int64, "id": pl.String, "pmid": pl.Int64, "doi": pl.String, "year": pl.Int32},
    **dict.fromkeys(("journal", "title", "status", "found_by"), pl.String),
}


@dataclass(frozen=True)
class Profile:
    # number, id, pmid, doi, year, journal, title; status: indexed, not indexed or unknown;
    # found_by: heading, words or nothing, and null if unknown.
    articles: pl.DataFrame
    # ui, name; how many articles have it: assigned, major, suggested; exploded, which counts those
    # with a narrower heading too; and background_share, the same for the warehouse's others.
    headings: pl.DataFrame
    # One row per article and heading: number, id, ui, name, major, qualifiers, and score, which
    # only a suggestion has.
    grid: pl.DataFrame
    search: str  # For PubMed. Empty if the articles have no MeSH heading to search for.
    search_lines: pl.DataFrame  # search, articles, and alone: those that no other line finds.
    notes: list[str]

    @property
    def missed(self) -> pl.DataFrame:
        """The articles that the search would not find."""
        return self.articles.filter(found_by="nothing")


def profile(
    warehouse: Database,
    articles: Sequence[GivenArticle],
    suggest: Suggest | None,
    search_for: Sequence[str],
) -> Profile:
    """`search_for` names the headings of the search. With none, they are chosen."""
    vocabulary = warehouse.value("select current_vocabulary()")
    wanted = dict(_heading(warehouse, name) for name in search_for)
    topics = [article.topics() for article in articles]
    unindexed = [n for n, article in enumerate(articles) if article.is_known and not topics[n]]
    unknown = [article.id for article in articles if not article.is_known]
    notes = [absence(unknown)] if unknown else []
    scores: dict[tuple[int, str], float] = {}
    if unindexed and suggest:
        fields = ("title", "abstract", "year", "journal")
        records = [{name: getattr(articles[n], name) for name in fields} for n in unindexed]
        for place, line in zip(unindexed, suggest(records, vocabulary), strict=True):
            topics[place] = [Topic(h["ui"], h["name"], False) for h in line["headings"]]
            scores |= {(place, h["ui"]): h["score"] for h in line["headings"]}
    elif unindexed:
        notes.append(
            f"not indexed: {some_of([articles[n].id for n in unindexed])}; to get suggestions, "
            "make a model with `citemesh setup` or `citemesh train`"
        )
    grid = pl.DataFrame(
        [
            (place + 1, article.id, *topic, scores.get((place, topic.ui)))
            for place, article in enumerate(articles)
            for topic in topics[place]
        ],
        _GRID,
        orient="row",
    )
    names = dict(grid.select("ui", "name").iter_rows()) | wanted
    candidates = _candidates(warehouse, names, articles)
    chosen = [candidates[ui] for ui in wanted] or choose_headings([*candidates.values()], topics)
    chosen = chosen if vocabulary == "MeSH" else []  # PubMed knows no other.
    terms = warehouse.rows(_TERMS, [[ui for one in chosen for ui in one.exploded]])
    block = search_block(chosen, dict(terms), articles)
    headings = _counted(grid, candidates)
    return Profile(_statuses(articles, block), headings, grid, block.query, _lines(block), notes)


def _heading(warehouse: Database, name: str) -> tuple[str, str]:
    try:
        return warehouse.rows("select descriptor_ui, name from subtree(?) limit 1", [name])[0]
    except QueryError:
        raise InputError(
            f"no heading has the id, name or entry term {name!r}; check its spelling"
        ) from None


def _candidates(
    warehouse: Database, names: dict[str, str], articles: Sequence[GivenArticle]
) -> dict[str, Candidate]:
    rows = warehouse.rows(
        sql_files.script("searching/heading_relatives"),
        wanted=pl.DataFrame({"ui": [*names]}, {"ui": pl.String}),
        selected_documents=np.array([a.doc_id for a in articles if a.doc_id], np.int64),
    )
    return {ui: Candidate(ui, names[ui], frozenset(below), *rest) for ui, below, *rest in rows}


def _counted(grid: pl.DataFrame, candidates: dict[str, Candidate]) -> pl.DataFrame:
    is_assigned = pl.col("score").is_null()
    wider = pl.DataFrame(
        [(ui, [*one.exploded], one.share_of_others) for ui, one in candidates.items()],
        {"ui": pl.String, "below": pl.List(pl.String), "background_share": pl.Float64},
        orient="row",
    )
    exploded = (
        wider.explode("below")
        .join(grid.filter(is_assigned).select("number", below="ui"), on="below")
        .group_by("ui")
        .agg(exploded=pl.col("number").n_unique())
    )
    return (
        grid.group_by("ui")
        .agg(
            pl.col("name").min(),
            assigned=is_assigned.sum(),
            major=pl.col("major").sum(),
            suggested=(~is_assigned).sum(),
        )
        .join(exploded, on="ui", how="left")
        .join(wider.drop("below"), on="ui")
        .with_columns(pl.col("exploded").fill_null(0))
        .sort("assigned", "major", "suggested", "name", descending=[True, True, True, False])
    )


def _statuses(articles: Sequence[GivenArticle], block: SearchBlock) -> pl.DataFrame:
    found_by = {place: "words" for line in block.words for place in line.found}
    found_by |= {place: "heading" for line in block.headings for place in line.found}
    rows = [
        vars(article)
        | {"number": place + 1, "status": "unknown", "found_by": None}
        | (
            {
                "status": "indexed" if article.headings else "not indexed",
                "found_by": found_by.get(place, "nothing"),
            }
            if article.is_known
            else {}
        )
        for place, article in enumerate(articles)
    ]
    return pl.DataFrame(rows, _ARTICLES)


def _lines(block: SearchBlock) -> pl.DataFrame:
    lines = [*block.headings, *block.words]
    rows = [
        (
            line.search,
            len(line.found),
            len(line.found.difference(*(other.found for other in lines if other is not line))),
        )
        for line in lines
    ]
    return pl.DataFrame(
        rows, {"search": pl.String, "articles": pl.Int64, "alone": pl.Int64}, orient="row"
    )
