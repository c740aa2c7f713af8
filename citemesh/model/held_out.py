"""The cut-offs and the estimates that training reports."""

from typing import Any

import polars as pl

from citemesh.scoring.cut_offs import best_cut_off
from citemesh.scoring.details import KINDS
from citemesh.scoring.measures import judge, prefixed, scores
from citemesh.scoring.metrics import reliability

# Each preset is the cut-off with the best F-beta: beta says how much more recall counts.
PRESET_BETAS = {"precision": 0.5, "balanced": 1.0, "recall": 2.0}


def estimate_held_out(
    scored: pl.DataFrame, gold: pl.DataFrame, doc_ids: pl.Series | None = None
) -> dict[str, Any]:
    """Card entries from (doc_id, descriptor_ui, score) rows of documents that were not fitted.

    Each half of the documents is scored at the cut-off that the other half chose, so that the
    estimate owes nothing to the choice. Give `doc_ids` if some documents have no gold row.
    """
    doc_ids = (gold["doc_id"] if doc_ids is None else doc_ids).unique().sort()
    halves = pl.DataFrame(doc_ids).with_columns(half=pl.int_range(pl.len()) % 2)
    gold = gold.join(halves, on="doc_id")
    judged = judge(scored.join(halves, on="doc_id"), gold)
    presets = {name: _preset(judged, gold, beta) for name, beta in PRESET_BETAS.items()}
    balanced = dict(presets["balanced"])
    return {
        "cut_off": balanced.pop("cut_off"),
        "held_out": {"count_documents": len(doc_ids), **balanced},
        "presets": presets,
        "reliability": reliability(judged).to_dicts(),
    }


def _preset(judged: pl.DataFrame, gold: pl.DataFrame, beta: float) -> dict[str, float]:
    def cut_off(documents: pl.Expr) -> float:
        rows = judged.filter(documents)
        # F-beta peaks where F would if there were beta squared times as many gold headings.
        count_gold = round(beta**2 * len(gold.filter(documents)))
        return best_cut_off(rows["score"].to_numpy(), rows["is_right"].to_numpy(), count_gold)

    chosen_elsewhere = {half: cut_off(pl.col("half") != half) for half in (0, 1)}
    suggested = judged.filter(
        pl.col("score") >= pl.col("half").replace_strict(chosen_elsewhere, return_dtype=pl.Float64)
    )
    measured = scores(len(gold), len(suggested), int(suggested["is_right"].sum()))
    return {"cut_off": cut_off(pl.lit(True)), **prefixed("micro", measured)}


def gives_probabilities(card: dict[str, Any]) -> bool:
    """Only the default model is fitted to. A classifier's score is its margin, rescaled."""
    return "classifiers" not in card


def details_sentences(card: dict[str, Any]) -> list[str]:
    """What else the model has learned, if anything."""
    learned = card.get("details", {}).items()
    parts = [f"{KINDS[kind]} {entry['held_out']['micro_f']:.3f}" for kind, entry in learned]
    return [f"Also learned, with held-out micro-F: {', '.join(parts)}."] * bool(parts)


def held_out_sentences(card: dict[str, Any]) -> list[str]:
    """What the card's scores were measured on."""
    corpus, held_out = card["trained_on"], card["held_out"]
    where = f" where {' '.join(corpus['where'].split())}" if corpus["where"] else ""
    sentences = [
        f"Measured on {held_out['count_documents']:,} documents held out from the "
        f"{corpus['count_documents']:,} labelled documents{where}. Without an abstract: "
        f"{corpus['count_documents'] - corpus['count_abstracts']:,} of the "
        f"{corpus['count_documents']:,}."
    ]
    if count := card.get("count_added_documents"):
        sentences.append(f"Added since that was measured, without a full training: {count:,}.")
    if count := corpus.get("count_reviews"):
        sentences.append(f"Reviewed records among them: {count:,}.")
    if count := corpus.get("count_reviews_left_out"):
        sentences.append(f"Reviewed records that the condition leaves out: {count:,}.")
    if not gives_probabilities(card):
        sentences.append(f"Only {card['count_headings']:,} of the headings can count.")
    if (found := held_out.get("recall_of_all_headings")) is not None:
        sentences.append(f"Of all that the indexers assigned, the model found {found:.1%}.")
    return sentences
