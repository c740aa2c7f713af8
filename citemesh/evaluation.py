"""Scoring a model against the headings that indexers assigned."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl

from citemesh.errors import InputError, ModelError, WarehouseError
from citemesh.ingest import ingest
from citemesh.locations import StrPath
from citemesh.metrics import Metrics, measure
from citemesh.model.base import Model
from citemesh.prediction import predict_documents
from citemesh.progress import Progress, silent
from citemesh.readers.format import ReadOptions
from citemesh.store import sql_files, warehouse_file
from citemesh.store.database import Database
from citemesh.store.selection import select_documents


@dataclass
class Evaluation:
    metrics: Metrics
    # Scores of human-indexed and of machine-indexed documents, apart.
    by_indexing: dict[str, dict[str, float]]
    gold: pl.DataFrame
    candidates: pl.DataFrame

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.metrics.overall,
            "by_indexing": self.by_indexing,
            "headings": self.metrics.by_heading.to_dicts(),
        }


def evaluate_documents(
    model: Model,
    warehouse: Database,
    where: str | None = None,
    allow_training_documents: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    doc_ids = select_documents(warehouse, where, labelled=True)
    if not len(doc_ids):
        raise WarehouseError(
            "none of these documents has both text and MeSH headings; evaluate on indexed records"
        )
    warehouse.select(doc_ids)
    with warehouse.lend(training_documents=model.training_documents):
        documents = warehouse.frame(sql_files.script("evaluation/evaluated_documents"))
    if not allow_training_documents and (count_seen := documents["is_training_document"].sum()):
        raise ModelError(
            f"{count_seen:,} of these {len(documents):,} documents were in the model's training "
            "set, which would flatter it; choose others, or pass --allow-training-documents"
        )
    gold = warehouse.frame(sql_files.script("evaluation/selected_headings"))
    batches = predict_documents(model, warehouse, doc_ids, progress)
    candidates = pl.concat(batch.candidates for batch in batches)
    metrics = measure(gold, candidates)
    names = warehouse.frame("select descriptor_ui, name from descriptors")
    names = pl.concat([candidates.select(names.columns), names]).unique(
        "descriptor_ui", keep="first"
    )
    metrics.by_heading = metrics.by_heading.join(
        names, on="descriptor_ui", how="left", maintain_order="left"
    ).select(
        "descriptor_ui", pl.coalesce("name", "descriptor_ui"), pl.exclude("descriptor_ui", "name")
    )
    groups = documents.sort("indexed_by").partition_by("indexed_by", as_dict=True)
    by_indexing = {
        str(name): metrics.overall
        if len(groups) == 1
        else measure(gold.join(members, on="doc_id", how="semi"), candidates).overall
        for (name,), members in groups.items()
    }
    return Evaluation(metrics, by_indexing, gold, candidates)


def evaluate_files(
    model: Model,
    paths: Iterable[StrPath],
    options: ReadOptions,
    where: str | None = None,
    allow_training_documents: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    with warehouse_file.in_memory() as staging:
        # Headings that the files give by name resolve through the vocabulary of the model.
        with staging.lend(model_terms=model.terms):
            staging.run("load/adopt_model_terms")
        report = ingest(staging, paths, options, progress)
        if faults := report.failures + report.rejections:
            raise InputError(faults[0])
        if not report.counts["record"]:
            raise InputError("the input holds no articles; give files with text and MeSH headings")
        return evaluate_documents(model, staging, where, allow_training_documents, progress)
