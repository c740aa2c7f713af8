"""From a model's scores to the headings that it suggests."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from citemesh.errors import InputError
from citemesh.locations import StrPath
from citemesh.model.base import Model
from citemesh.progress import Progress, silent
from citemesh.readers.batches import combine, to_batch
from citemesh.readers.format import ReadOptions
from citemesh.readers.items import Record
from citemesh.readers.sources import find_sources
from citemesh.readers.units import FileRead, Unit, read_units
from citemesh.store import sql_files, warehouse_file
from citemesh.store.database import Database
from citemesh.store.loading import STATEMENT_BYTES, store_batch
from citemesh.store.selection import DocIds

BATCH_DOCUMENTS = 4000

WARNINGS = {
    "blank": "there is no text to index",
    "unfamiliar": "the text is far from what the model was trained on",
}


@dataclass
class Predictions:
    """A batch of documents, in order, and their ranked candidates."""

    documents: pl.DataFrame  # doc_id, id, pmid, pmcid, doi, title, warning
    candidates: pl.DataFrame  # doc_id, descriptor_ui, name, score, rank, is_suggested

    @property
    def suggestions(self) -> pl.DataFrame:
        return self.candidates.filter("is_suggested").drop("is_suggested")

    def records(self) -> list[dict[str, Any]]:
        """One dict per document, as `predict --format jsonl` writes them."""
        heading = pl.struct(
            ui="descriptor_ui", name="name", score=pl.col("score").cast(pl.Float64).round(4)
        )
        headings = self.suggestions.group_by("doc_id").agg(headings=heading.sort_by("rank"))
        return (
            self.documents.join(headings, on="doc_id", how="left", maintain_order="left")
            .select("id", "pmid", "doi", "title", pl.col("headings").fill_null([]), "warning")
            .to_dicts()
        )


def predict_documents(
    model: Model, warehouse: Database, doc_ids: DocIds, progress: Progress = silent
) -> Iterator[Predictions]:
    for start in range(0, len(doc_ids), BATCH_DOCUMENTS):
        progress("Suggesting headings", start / len(doc_ids))
        batch_ids = doc_ids[start : start + BATCH_DOCUMENTS]
        warehouse.select(batch_ids)
        documents = warehouse.frame(sql_files.script("evaluation/predicted_documents"))
        scores = model.score(warehouse, batch_ids)
        warning = (
            pl.when("is_blank")
            .then(pl.lit("blank"))
            .when(pl.col("doc_id").is_in(scores.unfamiliar_ids.implode()))
            .then(pl.lit("unfamiliar"))
        )
        candidates = (
            scores.candidates.join(documents.filter("is_blank"), on="doc_id", how="anti")
            .sort(
                "doc_id", "score", "descriptor_ui", descending=[False, True, False], nulls_last=True
            )
            .with_columns(
                rank=pl.int_range(1, pl.len() + 1).over("doc_id"),
                is_suggested=(pl.col("score") >= model.card["cut_off"]).fill_null(False),
            )
            .select("doc_id", "descriptor_ui", "name", "score", "rank", "is_suggested")
        )
        yield Predictions(documents.with_columns(warning=warning).drop("is_blank"), candidates)


def predict_files(
    model: Model, paths: Iterable[StrPath], options: ReadOptions, progress: Progress = silent
) -> Iterator[Predictions]:
    """One document for each record, in input order. Labels in the files are not read."""
    unlabelled = ReadOptions(options.sheet, options.columns, with_labels=False)
    return _predict_units(model, read_units(find_sources(paths), unlabelled, progress), progress)


def predict_records(model: Model, records: Iterable[Record]) -> Iterator[Predictions]:
    batch = to_batch((0, record) for record in records)
    return _predict_units(model, [Unit([FileRead("text", 0.0, True)], iter([batch]))], silent)


def _predict_units(
    model: Model, units: Iterable[Unit], progress: Progress
) -> Iterator[Predictions]:
    with _staged(units) as (staging, doc_ids):
        yield from predict_documents(model, staging, doc_ids, progress)


@cache
def _idle_stagings() -> list[Database]:
    """Installing the schema takes longer than indexing one text, so empty warehouses are reused."""
    return []


@contextlib.contextmanager
def _staged(units: Iterable[Unit]) -> Iterator[tuple[Database, DocIds]]:
    staging = _idle_stagings().pop() if _idle_stagings() else warehouse_file.in_memory()
    with staging.transaction(keep=False):
        staging.run("load/begin_unit")
        for unit in units:
            try:
                for batch in combine(unit.batches, STATEMENT_BYTES):
                    if "record" in batch:
                        store_batch(staging, {"record": batch["record"]}, unit.files)
            except InputError as error:
                unit.files[0].fault = str(error)
            for file in unit.files:
                if file.fault:
                    raise InputError(f"{file.name}: {file.fault}")
        staging.run("load/keep_records_apart")
        staging.run("load/assemble_documents")
        count = staging.value("select count(*) from documents")
        if not count:
            raise InputError("the input holds no articles; give files with titles or abstracts")
        yield staging, np.arange(1, count + 1)
    _idle_stagings().append(staging)
