"""Scores of ranked candidates against gold headings, as sql/evaluation defines them."""

from dataclasses import dataclass

import polars as pl

from citemesh.store import sql_files
from citemesh.store.scratch import Scratch


@dataclass
class Metrics:
    overall: dict[str, float]
    by_document: pl.DataFrame
    by_heading: pl.DataFrame


def measure(gold: pl.DataFrame, candidates: pl.DataFrame) -> Metrics:
    """`gold` has doc_id and descriptor_ui; `candidates` has rank and is_suggested as well."""
    with Scratch(sql_files.layer("evaluation")) as scratch:
        scratch.store("gold", gold)
        scratch.store("candidates", candidates.join(gold, on="doc_id", how="semi"))
        scratch.build("overall_scores")
        return Metrics(
            scratch.frame("from overall_scores").row(0, named=True),
            scratch.frame("from document_scores order by doc_id"),
            scratch.frame("from heading_scores order by count_gold desc, descriptor_ui"),
        )
