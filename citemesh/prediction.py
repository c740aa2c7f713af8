"""From a model's scores to the headings that it suggests."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from citemesh.choices import Policy
from citemesh.locations import StrPath
from citemesh.model.base import Model, Scores
from citemesh.parallel import stream_in_threads
from citemesh.progress import Progress, silent
from citemesh.readers.batches import Batch, to_batch
from citemesh.readers.format import ReadOptions
from citemesh.readers.items import Record
from citemesh.readers.sources import find_sources
from citemesh.readers.units import read_units
from citemesh.store import sql_files
from citemesh.store.batches import batch_slices, count_batch_threads, document_sizes
from citemesh.store.database import Database
from citemesh.store.selection import DocIds
from citemesh.store.staging import record_batches, staged

WARNINGS = {
    "blank": "there is no text to index",
    "unfamiliar": "the text is far from what the model was trained on",
}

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


def predict_documents(
    model: Model,
    warehouse: Database,
    doc_ids: DocIds,
    progress: Progress = silent,
    policy: Policy | None = None,
) -> Iterator[Predictions]:
    policy = policy or Policy(model.card["cut_off"])
    count_threads = count_batch_threads() if model.is_thread_safe else 1
    slices = batch_slices(
        document_sizes(warehouse, doc_ids)["count_words"].to_numpy(), count_threads
    )
    batches = stream_in_threads(
        lambda rows: _predict_batch(model, warehouse, doc_ids[rows], policy),
        slices,
        count_threads,
        ahead=1,
        finish=True,  # The warehouse must not close under a batch.
    )
    with contextlib.closing(batches):
        for rows, batch in zip(slices, batches, strict=True):
            progress("Suggesting headings", rows.stop / len(doc_ids))
            yield batch


def _predict_batch(
    model: Model, warehouse: Database, doc_ids: DocIds, policy: Policy
) -> Predictions:
    with warehouse.selecting(doc_ids):
        documents = warehouse.frame(sql_files.script("evaluation/predicted_documents"))
        if policy.with_authors:
            authors = warehouse.frame(sql_files.script("reports/author_lists"))
            documents = documents.join(authors, on="doc_id", how="left", maintain_order="left")
    if not policy.explain:
        return _judged(documents, model.score(warehouse, doc_ids), policy)

    from citemesh.explanation import explaining

    with explaining(model, warehouse, doc_ids) as (scores, explain):
        batch = _judged(documents, scores, policy)
        headings, texts = explain(batch.suggestions)
    documents = batch.documents.join(texts, on="doc_id", how="left", maintain_order="left")
    return Predictions(documents, batch.candidates, headings)


def _judged(documents: pl.DataFrame, scores: Scores, policy: Policy) -> Predictions:
    warning = (
        pl.when("is_blank")
        .then(pl.lit("blank"))
        .when(pl.col("doc_id").is_in(scores.unfamiliar_ids.implode()))
        .then(pl.lit("unfamiliar"))
    )
    candidates = scores.candidates.join(documents.filter("is_blank"), on="doc_id", how="anti")
    return Predictions(
        documents.with_columns(warning=warning).drop("is_blank"), policy.rank(candidates)
    )


def predict_files(
    model: Model,
    paths: Iterable[StrPath],
    options: ReadOptions,
    progress: Progress = silent,
    policy: Policy | None = None,
) -> Iterator[Predictions]:
    """One document for each record, in input order. Labels in the files are not read."""
    units = read_units(find_sources(paths), replace(options, with_labels=False), progress)
    return _predict_staged(model, record_batches(units), progress, policy)


def predict_records(
    model: Model, records: Iterable[Record], policy: Policy | None = None
) -> Iterator[Predictions]:
    batch = to_batch((0, record) for record in records)
    return _predict_staged(model, [batch], silent, policy)


def _predict_staged(
    model: Model, batches: Iterable[Batch], progress: Progress, policy: Policy | None
) -> Iterator[Predictions]:
    with staged(batches) as (staging, doc_ids):
        yield from predict_documents(model, staging, doc_ids, progress, policy)
