"""The cut-offs and the estimates that training reports."""

from typing import Any

import polars as pl

from citemesh.learners.cut_off import best_cut_off
from citemesh.metrics import reliability

# Each preset is the cut-off with the best F-beta: beta says how much more recall counts.
PRESET_BETAS = {"precision": 0.5, "balanced": 1.0, "recall": 2.0}


def estimate_held_out(scored: pl.DataFrame, gold: pl.DataFrame) -> dict[str, Any]:
    """Card entries from (doc_id, descriptor_ui, score) rows of documents that were not fitted.

    Each half of the documents is scored at the cut-off that the other half chose, so that the
    estimate owes nothing to the choice.
    """
    doc_ids = gold["doc_id"].unique().sort()
    halves = pl.DataFrame(doc_ids).with_columns(half=pl.int_range(pl.len()) % 2)
    gold = gold.select("doc_id", "descriptor_ui", is_right=True).join(halves, on="doc_id")
    judged = (
        scored.join(halves, on="doc_id")
        .join(gold.drop("half"), on=["doc_id", "descriptor_ui"], how="left")
        .with_columns(pl.col("is_right").fill_null(False))
    )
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
    count_right = int(suggested["is_right"].sum())
    return {
        "cut_off": cut_off(pl.lit(True)),
        "micro_precision": count_right / max(len(suggested), 1),
        "micro_recall": count_right / len(gold),
        "micro_f": 2 * count_right / (len(suggested) + len(gold)),
    }
