"""Scoring documents a batch at a time, in threads or on a cluster."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from citemesh.features.inputs import Documents, in_warehouse, of_records
from citemesh.model.base import Model, Scores
from citemesh.model.choices import Policy
from citemesh.model.folder import read_model
from citemesh.model.lookups import IDENTIFIERS, Lookups
from citemesh.model.predictions import Predictions
from citemesh.readers.batches import to_batch
from citemesh.readers.format import ReadOptions
from citemesh.readers.items import Record
from citemesh.readers.sources import find_sources
from citemesh.readers.units import Unit, read_units
from citemesh.runtime import resources
from citemesh.runtime.errors import InputError, ModelError
from citemesh.runtime.locations import StrPath
from citemesh.runtime.progress import Progress, silent
from citemesh.runtime.tasks import PerProcess, keeping_workers, run_tasks
from citemesh.store import sql_files
from citemesh.store.batches import batch_slices, count_batch_threads, count_batches, document_sizes
from citemesh.store.database import Database
from citemesh.store.handle import WarehouseHandle
from citemesh.store.sealed import Relations
from citemesh.store.selection import DocIds

_BYTES_PER_WORD = 7


def predict_documents(
    model: Model,
    warehouse: Database,
    doc_ids: DocIds,
    progress: Progress = silent,
    policy: Policy | None = None,
) -> Iterator[Predictions]:
    count_words = document_sizes(warehouse, doc_ids)["count_words"].to_numpy()
    if model.lookups.cited_headings:
        script = sql_files.script("training/document_identities")
        identities = warehouse.arrow(script, selected_documents=doc_ids)
        model = model.looking_up(withheld=identities.select(IDENTIFIERS.names))
    work = partial(_Predictor(model, policy).of_stored, WarehouseHandle(warehouse))
    # No worker can open a warehouse that is in this process's memory.
    local = resources.current()._replace(cluster=None)
    with contextlib.nullcontext() if warehouse.path else resources.limited_to(local):
        slices = batch_slices(count_words, count_batch_threads())
        batches = run_tasks(work, (doc_ids[rows] for rows in slices), count_batch_threads())
    with contextlib.closing(batches):
        for rows, batch in zip(slices, batches, strict=True):
            progress("Suggesting headings", rows.stop / len(doc_ids))
            yield batch


def predict_files(
    model: Model,
    paths: Iterable[StrPath],
    options: ReadOptions,
    progress: Progress = silent,
    policy: Policy | None = None,
) -> Iterator[Predictions]:
    """One document for each record, in input order. Labels in the files are not read."""
    sources, options = find_sources(paths), dataclasses.replace(options, with_labels=False)

    def tables() -> Iterator[pa.Table]:
        with keeping_workers():
            yield from record_tables(read_units(sources, options, progress))

    return _predict_tables(model, tables, policy)


def predict_records(
    model: Model, records: Iterable[Record], policy: Policy | None = None
) -> Iterator[Predictions]:
    batch = to_batch((0, record) for record in records)
    return _predict_tables(model, lambda: [batch["record"]], policy)


def record_tables(units: Iterable[Unit]) -> Iterator[pa.Table]:
    """The records of files, in order. A file that cannot be read is an error."""
    for unit in units:
        try:
            yield from (batch["record"] for batch in unit.batches if "record" in batch)
        except InputError as error:
            unit.files[0].fault = str(error)
        for file in unit.files:
            if file.fault:
                raise InputError(f"{file.name}: {file.fault}")


def _predict_tables(
    model: Model, tables: Callable[[], Iterable[pa.Table]], policy: Policy | None
) -> Iterator[Predictions]:
    if model.lookups.cited_headings:
        identifiers = (records.select(IDENTIFIERS.names) for records in tables())
        model = model.looking_up(
            withheld=pa.concat_tables([IDENTIFIERS.empty_table(), *identifiers])
        )
    count_threads = count_batch_threads()
    work = _Predictor(model, policy).of_records
    with contextlib.closing(
        run_tasks(work, _recut(tables(), count_threads), count_threads)
    ) as batches:
        yield from batches


def _recut(tables: Iterable[pa.Table], count_threads: int) -> Iterator[tuple[int, pa.Table]]:
    """Batches that keep every thread busy, each with the number of records before it."""
    count_before = 0
    for records, count_words in _rounds(tables, count_threads):
        for rows in batch_slices(count_words, count_threads):
            # A copy, as a slice would be sent to a worker with all of its table.
            yield count_before + rows.start, records.take(np.arange(rows.start, rows.stop))
        count_before += len(records)
    if not count_before:
        raise InputError("the input holds no articles; give files with titles or abstracts")


def _rounds(
    tables: Iterable[pa.Table], count_threads: int
) -> Iterator[tuple[pa.Table, np.ndarray]]:
    held, lengths = [], []
    for records in tables:
        held.append(records)
        lengths.append(_count_words(records))
        if count_batches(np.concatenate(lengths)) >= 1.8 * count_threads:  # Two rounds' worth.
            yield pa.concat_tables(held).combine_chunks(), np.concatenate(lengths)
            held, lengths = [], []
    if held:
        yield pa.concat_tables(held).combine_chunks(), np.concatenate(lengths)


def _count_words(records: pa.Table) -> np.ndarray:
    sections = records["sections"].combine_chunks()
    paragraphs = sections.flatten().field("paragraphs")
    owners = pc.list_parent_indices(sections).take(pc.list_parent_indices(paragraphs))
    sizes = pc.binary_length(paragraphs.flatten()).to_numpy()
    return np.bincount(owners.to_numpy(), sizes, len(records)).astype(np.int64) // _BYTES_PER_WORD


class _Predictor:
    def __init__(self, model: Model, policy: Policy | None) -> None:
        self._policy = policy or Policy(model.card["cut_off"])
        again = partial(_read_again, model.path, model.card.get("run_id"), model.lookups)
        self._model = PerProcess(again, model)

    def of_stored(self, handle: WarehouseHandle, doc_ids: DocIds) -> Predictions:
        with handle.opened() as warehouse:
            return self._predict(in_warehouse(warehouse, doc_ids))

    def of_records(self, task: tuple[int, pa.Table]) -> Predictions:
        count_before, records = task
        return self._predict(of_records(records, first_id=count_before + 1))

    def _predict(self, given: Documents) -> Predictions:
        model, policy = self._model.get(), self._policy
        purpose = (policy.explain, policy.with_authors, *policy.detail_cut_offs)
        with model.batch(given, purpose) as batch:
            documents = batch.frame("predicted_documents")
            if policy.with_authors:
                documents = _for_catalogues(documents, batch)
            judged = _judged(documents, model.score(batch), policy)
            if cut_offs := policy.detail_cut_offs:
                details = model.details(batch, cut_offs, policy.explain)
                judged = judged.with_details(details, cut_offs)
            if not policy.explain:
                return judged
            reasons, texts = model.explain(batch, judged.suggestions)
        return dataclasses.replace(
            judged, documents=_with(judged.documents, texts), explanations=reasons
        )


def _for_catalogues(documents: pl.DataFrame, batch: Relations) -> pl.DataFrame:
    """With their authors, and with no abstract that they did not write."""
    is_own = ~pl.col("doc_id").is_in(batch.frame("stand_ins")["doc_id"].implode())
    documents = documents.with_columns(pl.when(is_own).then("abstract"))
    return _with(documents, batch.frame("author_lists"))


def _with(documents: pl.DataFrame, more: pl.DataFrame) -> pl.DataFrame:
    return documents.join(more, on="doc_id", how="left", maintain_order="left")


def _read_again(path: Path | None, run_id: str | None, lookups: Lookups) -> Model:
    """A worker's own copy of the model."""
    assert path
    path.stat()  # Tells a worker that cannot see the model from a model never made.
    model = read_model(path)
    if model.card.get("run_id") != run_id:
        raise ModelError(f"the model at {path} has been replaced meanwhile; run this again")
    return model.looking_up(**lookups._asdict())


def _judged(documents: pl.DataFrame, scores: Scores, policy: Policy) -> Predictions:
    has_words = pl.any_horizontal(pl.col("title", "abstract").str.contains(r"[\pL\pN]"), "has_body")
    warning = (
        pl.when(~has_words.fill_null(False))
        .then(pl.lit("blank"))
        .when(pl.col("doc_id").is_in(scores.unfamiliar_ids.implode()))
        .then(pl.lit("unfamiliar"))
    )
    documents = documents.with_columns(warning=warning).drop("has_body")
    candidates = scores.candidates.join(documents.filter(warning="blank"), on="doc_id", how="anti")
    return Predictions(documents, policy.rank(candidates))
