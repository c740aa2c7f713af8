"""The headings that a model suggests for a batch of documents."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from citemesh.vocabulary.uris import uri_of

WARNINGS = {
    "blank": "there is no text to index",
    "unfamiliar": "the text is far from what the model was trained on",
}

# A major topic, a qualifier of a heading, a publication type or a supplementary concept.
# `code` identifies it within its kind, even where no MeSH file has given it a `ui`.
DETAILS = pl.Schema(
    {
        "doc_id": pl.Int64,
        **dict.fromkeys(("kind", "descriptor_ui", "code", "ui", "name"), pl.String),
        "score": pl.Float32,
    }
)

_KEYS = ["doc_id", "descriptor_ui"]
_SHOWN_SCORE = pl.col("score").cast(pl.Float64).round(4)


@dataclass
class Predictions:
    """A batch of documents, in order, and their ranked candidates."""

    # doc_id, id, pmid, pmcid, doi, title, abstract, year, journal, warning; on request, authors
    # and, with explanations, paragraphs.
    documents: pl.DataFrame
    candidates: pl.DataFrame  # doc_id, descriptor_ui, name, score, rank, is_suggested
    explanations: pl.DataFrame | None = None  # doc_id, descriptor_ui, reason, evidence

    @property
    def suggestions(self) -> pl.DataFrame:
        suggested = self.candidates.filter("is_suggested").drop("is_suggested")
        if self.explanations is None:
            return suggested
        return suggested.join(self.explanations, on=_KEYS, how="left", maintain_order="left")

    def records(self, *fields: str, with_evidence: bool = True) -> list[dict[str, Any]]:
        """One dict per document, as `predict --format jsonl` writes them, with further `fields`."""
        is_explained = self.explanations is not None
        with_evidence &= is_explained
        heading = pl.struct(
            pl.col("descriptor_ui").alias("ui"),
            "name",
            _SHOWN_SCORE,
            uri_of(pl.col("descriptor_ui")).alias("uri"),
            *["reason"] * is_explained,
            *["evidence"] * with_evidence,
        )
        headings = self.suggestions.group_by("doc_id").agg(headings=heading.sort_by("rank"))
        return (
            self.documents.join(headings, on="doc_id", how="left", maintain_order="left")
            .select(
                *("id", "pmid", "doi", "title", *fields),
                pl.col("headings").fill_null([]),
                "warning",
                *[pl.col("paragraphs").fill_null([])] * with_evidence,
            )
            .to_dicts()
        )

    def frame(self) -> pl.DataFrame:
        """One row per suggested heading. A document with none still gets a row."""
        return self.documents.join(
            self.suggestions, on="doc_id", how="left", maintain_order="left_right"
        ).select(
            *("id", "pmid", pl.col("descriptor_ui").alias("ui"), "name", _SHOWN_SCORE, "warning"),
            *["reason", "evidence"] * (self.explanations is not None),
        )
