"""The part of training that ends in the two rankers."""

from dataclasses import asdict
from functools import partial
from typing import Any

import polars as pl

from citemesh.indexer import steps
from citemesh.indexer.settings import HELD_OUT_FOLD
from citemesh.indexer.tasks import Batch, Tasks
from citemesh.indexer.training_run import Stage, Workshop
from citemesh.learners.ranker import Ranker, RankerSettings
from citemesh.model.held_out import estimate_held_out
from citemesh.store import sql_files

_SHORTLIST = Stage("Shortlisting", 0.65, 0.7)
_FINALISTS = Stage("Choosing finalists", 0.73, 0.78)
_RANKER = Stage("Training the ranker", 0.78, 0.84)
_UNFAMILIAR_QUANTILE = 0.005


def fit_first_ranker(shop: Workshop) -> Ranker:
    """Also chooses every batch's finalists."""
    shop.each(_SHORTLIST, Tasks.shortlist, shop.for_first_ranker)
    ranker, _ = _fit_ranker(
        shop, shop.for_first_ranker, "first_signals", shop.settings.first_ranker
    )
    shop.each(_FINALISTS, partial(Tasks.choose_finalists, ranker=ranker), shop.ranked)
    return ranker


def fit_second_ranker(shop: Workshop) -> tuple[Ranker, dict[str, Any]]:
    """Also returns the model's card, from the documents that neither ranker learned from."""
    with shop.uniting(shop.ranked, "training_labels") as scratch:
        finalists = shop.joined(shop.ranked, "finalists")
        scratch.store("finalists", finalists.select(*steps.KEYS, "first_score"))
        shop.shelve(scratch, ["label_corrections"])
    shop.each(_RANKER, Tasks.compare_finalists, shop.ranked)
    ranker, held_out = _fit_ranker(shop, shop.ranked, "second_signals", shop.settings.second_ranker)

    labels = pl.DataFrame(shop.shelf["labels"]).select("label_id", "descriptor_ui")
    scored = held_out.select(*steps.KEYS, score=ranker.score(held_out.to_arrow()))
    documents = pl.DataFrame(shop.shelf["own_folds"][: shop.count_ranked])
    shop.warehouse.select(documents.filter(fold=HELD_OUT_FOLD)["doc_id"].to_numpy())
    gold = shop.warehouse.frame(sql_files.script("evaluation/selected_headings"))
    familiarity = shop.joined(shop.ranked, "familiarity").drop("doc_id")
    return ranker, {
        "settings": asdict(shop.settings),
        **estimate_held_out(scored.join(labels, on="label_id").drop("label_id"), gold),
        "familiarity": familiarity.quantile(_UNFAMILIAR_QUANTILE, "lower").row(0, named=True),
    }


def _fit_ranker(
    shop: Workshop, batches: list[Batch], name: str, settings: RankerSettings
) -> tuple[Ranker, pl.DataFrame]:
    """Also returns the rows of the held-out fold, which it has not seen."""
    signals = shop.joined(batches, name)
    documents = pl.DataFrame(shop.shelf["own_folds"][: shop.count_ranked])
    assigned = shop.joined(batches, "training_labels").select("row_no", "label_id", "is_major")
    rows = (
        signals.select(steps.KEYS)
        .with_row_index("place")
        .join(documents.with_columns(row_no=pl.int_range(pl.len(), dtype=pl.Int32)), "doc_id")
        .join(assigned, ["row_no", "label_id"], "left")
        .sort(steps.KEYS)
    )
    taught = rows.filter(pl.col("fold") != HELD_OUT_FOLD)
    is_right = taught["is_major"].is_not_null().to_numpy()
    ranker = Ranker.fit(
        signals.drop(*steps.KEYS, "fold"), taught["place"].to_numpy(), is_right, settings
    )
    return ranker, signals[rows.filter(fold=HELD_OUT_FOLD)["place"]]
