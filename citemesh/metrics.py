"""Scores of ranked candidates against gold headings, as sql/evaluation defines them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import polars as pl

from citemesh.store import sql_files
from citemesh.store.scratch import Scratch
from citemesh.store.selection import DocIds


@dataclass
class Metrics:
    overall: dict[str, float]
    by_document: pl.DataFrame
    by_heading: pl.DataFrame


def measure(gold: pl.DataFrame, candidates: pl.DataFrame, doc_ids: DocIds | None = None) -> Metrics:
    """`gold` has doc_id and descriptor_ui; `candidates` has rank and is_suggested as well.

    The documents are those of `gold`, unless `doc_ids` names them: with few headings in play, a
    document may have none of them and still get wrong suggestions.
    """
    is_judged = pl.col("doc_id").is_in(
        pl.Series(gold["doc_id"] if doc_ids is None else doc_ids).implode()
    )
    with _judging(gold.filter(is_judged), candidates.filter(is_judged)) as scratch:
        scratch.build("overall_scores")
        return Metrics(
            scratch.frame("from overall_scores").row(0, named=True),
            scratch.frame("from document_scores order by doc_id"),
            scratch.frame("from heading_scores order by count_gold desc, descriptor_ui"),
        )


def measure_hierarchically(
    gold: pl.DataFrame, candidates: pl.DataFrame, tree_numbers: pl.DataFrame
) -> dict[str, float]:
    """Precision, recall and F that give a near miss in the MeSH trees part of the credit."""
    with _judging(gold, candidates) as scratch:
        scratch.store("current_tree_numbers", tree_numbers)
        scratch.build("hierarchical_scores")
        return scratch.frame("from hierarchical_scores").row(0, named=True)


def measure_by_frequency(by_heading: pl.DataFrame, heading_counts: pl.DataFrame) -> pl.DataFrame:
    """Micro scores for bands of `heading_counts`: (descriptor_ui, count_documents) rows."""
    with Scratch(sql_files.layer("evaluation")) as scratch:
        scratch.store("heading_scores", by_heading)
        scratch.store("heading_counts", heading_counts)
        scratch.build("frequency_scores")
        return scratch.frame("select * exclude (lowest) from frequency_scores order by lowest")


def reliability(judged: pl.DataFrame) -> pl.DataFrame:
    """For each tenth of the scale, how often rows of (score, is_right) were right."""
    tenth = (pl.col("score") * 10).floor().clip(0, 9).cast(pl.Float64)
    return (
        judged.drop_nulls("score")
        .group_by(from_score=(tenth / 10).round(1))
        .agg(
            count_headings=pl.len(),
            mean_score=pl.col("score").cast(pl.Float64).sort().mean().round(4),
            share_right=pl.col("is_right").mean().round(4),
        )
        .sort("from_score")
    )


@contextmanager
def _judging(gold: pl.DataFrame, candidates: pl.DataFrame) -> Iterator[Scratch]:
    with Scratch(sql_files.layers("analysis", "evaluation")) as scratch:
        scratch.store("gold", gold)
        scratch.store("candidates", candidates)
        yield scratch
