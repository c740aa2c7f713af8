"""The headings that a model suggests for a batch of documents."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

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

OF_DOCUMENTS = ("publication_types", "concepts")  # The other kinds belong to a heading.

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
    # `DETAILS`, is_suggested and, with explanations, reason. Each suggested heading that was
    # weighed as a major topic has a row; other kinds have one only if suggested.
    details: pl.DataFrame | None = None
    kinds: tuple[str, ...] = ()  # Of the details that the model has learned.

    def with_details(self, details: pl.DataFrame, kinds: Iterable[str]) -> Self:
        """Leaves out those of a blank document, and of a heading that is not suggested."""
        blank = self.documents.filter(warning="blank")["doc_id"]
        details = details.join(self.suggestions.select(*_KEYS, "rank"), _KEYS, "left").filter(
            pl.col("rank").is_not_null() | pl.col("descriptor_ui").is_null(),
            ~pl.col("doc_id").is_in(blank.implode()),
        )
        order = ("doc_id", -pl.col("score"), "descriptor_ui", "code")
        return replace(self, details=details.drop("rank").sort(order), kinds=(*kinds,))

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
        suggestions, of_headings = self._detailed_suggestions()
        documents, of_documents = self._detailed_documents()
        heading = pl.struct(
            pl.col("descriptor_ui").alias("ui"),
            "name",
            _SHOWN_SCORE,
            uri_of(pl.col("descriptor_ui")).alias("uri"),
            *of_headings,
            *["reason"] * is_explained,
            *["evidence"] * with_evidence,
        )
        headings = suggestions.group_by("doc_id").agg(headings=heading.sort_by("rank"))
        return (
            documents.join(headings, on="doc_id", how="left", maintain_order="left")
            .select(
                *("id", "pmid", "doi", "title", *fields),
                pl.col("headings").fill_null([]),
                *of_documents,
                "warning",
                *[pl.col("paragraphs").fill_null([])] * with_evidence,
            )
            .to_dicts()
        )

    def frame(self) -> pl.DataFrame:
        """One row per suggested heading. A document with none still gets a row."""
        suggestions, of_headings = self._detailed_suggestions()
        documents, of_documents = self._detailed_documents()
        return documents.join(
            suggestions, on="doc_id", how="left", maintain_order="left_right"
        ).select(
            *("id", "pmid", pl.col("descriptor_ui").alias("ui"), "name", _SHOWN_SCORE, "warning"),
            *["reason", "evidence"] * (self.explanations is not None),
            *of_headings,
            *of_documents,
        )

    def detailed_suggestions(self) -> pl.DataFrame:
        """`suggestions`, with the details' columns of `frame`."""
        documents, names = self._detailed_documents()
        suggestions, _ = self._detailed_suggestions()
        return suggestions.join(documents.select("doc_id", *names), "doc_id", maintain_order="left")

    def _detailed_suggestions(self) -> tuple[pl.DataFrame, list[str]]:
        columns = {}
        if "major" in self.kinds:
            is_major = pl.col("kind") == "major"
            columns["major"] = (pl.col("is_suggested") & is_major).any()
            columns["major_score"] = _SHOWN_SCORE.filter(is_major).first()
            if self.explanations is not None:
                columns["major_reason"] = pl.col("reason").filter(is_major, "is_suggested").first()
        columns |= self._lists(["qualifiers"])
        return self._joined(self.suggestions, _KEYS, columns), [*columns]

    def _detailed_documents(self) -> tuple[pl.DataFrame, list[str]]:
        columns = self._lists(OF_DOCUMENTS)
        return self._joined(self.documents, ["doc_id"], columns), [*columns]

    def _lists(self, kinds: Iterable[str]) -> dict[str, pl.Expr]:
        entry = pl.struct("ui", "name", _SHOWN_SCORE, *["reason"] * (self.explanations is not None))
        return {kind: entry.filter(pl.col("kind") == kind) for kind in kinds if kind in self.kinds}

    def _joined(
        self, rows: pl.DataFrame, keys: list[str], columns: dict[str, pl.Expr]
    ) -> pl.DataFrame:
        if self.details is None or not columns:
            return rows
        grouped = self.details.lazy().group_by(keys).agg(**columns)
        blanks = (
            pl.col(name).fill_null(False if name == "major" else [])
            for name in columns
            if name in self.kinds
        )
        joined = rows.lazy().join(grouped, keys, how="left", maintain_order="left")
        return joined.with_columns(*blanks).collect(engine="in-memory")
