"""Scores of ranked candidates against gold headings."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from citemesh.scoring.measures import (
    COUNTS,
    MEASURES,
    SCORES,
    judge,
    micro,
    prefixed,
    ratio,
    scores,
    tally,
)
from citemesh.store.selection import DocIds

_RANKS = (1, 5, 10)
# By the lowest number of training documents.
_BANDS = {0: "0", 1: "1-4", 5: "5-19", 20: "20-99", 100: "100-999", 1000: "1000+"}
_HAS_GOLD = pl.col("count_gold") > 0


@dataclass
class Metrics:
    overall: dict[str, float]
    by_document: pl.DataFrame
    by_heading: pl.DataFrame


def measure(gold: pl.DataFrame, candidates: pl.DataFrame, doc_ids: DocIds | None = None) -> Metrics:
    """`gold` has doc_id and descriptor_ui; `candidates` has rank and is_suggested as well.

    The documents are those of `gold`, unless `doc_ids` names them: with few headings in play, a
    document may have none of them and still get wrong suggestions.

    Macro averages follow BioASQ: precision over the suggested headings, recall and F over the
    gold ones. Averages over documents pass over those with no gold heading.
    """
    documents = pl.Series("doc_id", gold["doc_id"] if doc_ids is None else doc_ids).unique().sort()
    is_judged = pl.col("doc_id").is_in(documents.implode())
    gold, candidates = gold.filter(is_judged), candidates.filter(is_judged)
    by_document = _by_document(documents, gold, candidates)
    by_heading = (
        tally(gold, candidates.filter("is_suggested"), "descriptor_ui")
        .with_columns(**SCORES)
        .sort("count_gold", descending=True, maintain_order=True)
    )
    ranking = [*(f"precision_at_{rank}" for rank in _RANKS), "ndcg_at_10"]
    overall = {
        "count_documents": len(documents),
        **prefixed("micro", micro(by_document)),
        **prefixed("document", _means(by_document, *MEASURES)),
        **_means(by_document, *ranking),
        "shortlist_recall": ratio(by_document["count_shortlisted"].sum(), len(gold)),
        **prefixed("macro", _means(by_heading, "precision", among=pl.col("count_suggested") > 0)),
        **prefixed("macro", _means(by_heading, "recall", "f")),
    }
    return Metrics(overall, by_document, by_heading)


def _by_document(
    documents: pl.Series, gold: pl.DataFrame, candidates: pl.DataFrame
) -> pl.DataFrame:
    rank = pl.col("rank")
    ranking = (
        judge(candidates, gold)
        .filter("is_right")
        .group_by("doc_id")
        .agg(
            count_shortlisted=pl.len().cast(pl.Int32),
            **{f"precision_at_{top}": (rank <= top).sum() / top for top in _RANKS},
            gain=(1 / (rank.filter(rank <= 10) + 1).log(2)).sum(),
        )
    )
    ideal_gains = dict(enumerate([0.0, *np.cumsum(1 / np.log2(np.arange(2, 12)))]))
    ideal = pl.col("count_gold").clip(0, 10).replace_strict(ideal_gains, return_dtype=pl.Float64)
    counts = tally(gold, candidates.filter("is_suggested"))
    return (
        documents.to_frame()
        .join(counts, "doc_id", "left", maintain_order="left")
        .join(ranking, "doc_id", "left", maintain_order="left")
        .fill_null(0)
        .with_columns(**SCORES, ndcg_at_10=ratio(pl.col("gain"), ideal))
        .drop("gain")
    )


def _means(frame: pl.DataFrame, *columns: str, among: pl.Expr = _HAS_GOLD) -> dict[str, float]:
    return frame.filter(among).select(pl.col(columns).mean().fill_null(0)).row(0, named=True)


def measure_hierarchically(
    gold: pl.DataFrame, candidates: pl.DataFrame, ancestors: pl.DataFrame
) -> dict[str, float]:
    """Both sides gain all their ancestors, so that a near miss earns part of the credit."""
    enlarged = (
        side.join(ancestors, "descriptor_ui", "left").select(
            "doc_id", descriptor_ui=pl.coalesce("ancestor_ui", "descriptor_ui")
        )
        for side in (gold, candidates.filter("is_suggested"))
    )
    by_document = tally(next(enlarged), next(enlarged)).with_columns(**SCORES)
    return prefixed("hierarchical", _means(by_document, *MEASURES))


def measure_by_frequency(by_heading: pl.DataFrame, heading_counts: pl.DataFrame) -> pl.DataFrame:
    """Micro scores for bands of `heading_counts`: (descriptor_ui, count_documents) rows."""
    counted = by_heading.join(heading_counts, "descriptor_ui", "left")
    bands = np.digitize(counted["count_documents"].fill_null(0), [*_BANDS]) - 1
    return (
        counted.with_columns(band=bands)
        .group_by("band")
        .agg(pl.col(COUNTS).sum(), count_headings=pl.len())
        .sort("band")
        .select(
            pl.col("band").replace_strict(dict(enumerate(_BANDS.values()))).alias("frequency"),
            pl.col("count_headings", "count_gold").cast(pl.Int64),
            **SCORES,
        )
    )


def measure_by_threshold(judged: pl.DataFrame, count_gold: int) -> pl.DataFrame:
    """Micro scores of (score, is_right) rows, at thresholds in steps of 0.02."""
    step = (pl.col("score") * 50).floor().clip(0, 49).cast(pl.Float64)
    return (
        judged.drop_nulls("score")
        .group_by(threshold=step / 50)
        .agg(pl.col("is_right").sum(), pl.len())
        .sort("threshold", descending=True)
        .select(
            "threshold", **scores(count_gold, pl.col("len").cum_sum(), pl.col("is_right").cum_sum())
        )
        .reverse()
    )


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
