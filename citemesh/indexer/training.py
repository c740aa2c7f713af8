"""Training the default model."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa

from citemesh.features.errors import FeatureError
from citemesh.features.inputs import LABELS
from citemesh.features.own_sql import OwnSql
from citemesh.features.values import numbered_families
from citemesh.indexer import details
from citemesh.indexer.growth import growth_of, history, vocabulary_digest
from citemesh.indexer.importance import importance
from citemesh.indexer.model import Indexer
from citemesh.indexer.pipeline import OUTPUTS, Pipeline, learned_names
from citemesh.indexer.settings import COUNT_FOLDS, Settings
from citemesh.indexer.training_run import TrainingRun
from citemesh.indexer.updating import Update
from citemesh.learners.stored import StoredValues
from citemesh.runtime.progress import Progress
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.graph import needed
from citemesh.store.selection import DocIds


def train_indexer(
    warehouse: Database,
    doc_ids: DocIds,
    pipeline: Pipeline,
    own: OwnSql,
    settings: Settings,
    folder: Path,
    progress: Progress,
    earlier: Indexer | None = None,
) -> Indexer:
    """The model's large matrices lie in the work `folder`, so save it before that goes.

    An `earlier` model is updated, if it differs from the one asked for by a few added documents.
    """
    progress("Reading the vocabulary", 0.0)
    script = sql_files.script("training/training_documents")
    documents = warehouse.arrow(script, [COUNT_FOLDS], selected_documents=doc_ids)
    kinds, training_details = details.training_details(warehouse, documents, settings)
    pipeline = replace(pipeline, details=kinds)
    given = {
        **own.tables,
        "families": numbered_families(settings.families),
        "model_settings": settings.table(),
        "training_documents": documents,
        "training_details": training_details,
        "own_folds": documents.select(["doc_id", "fold", "text_key"]),
    }
    graph, learned = pipeline.graph(own.definitions), {*learned_names(), *given}
    used = needed(graph, [*OUTPUTS, *details.outputs(kinds), "label_terms"], learned)
    if LABELS in used:
        raise FeatureError("a signal reads the labels of the document that it scores; mend it")
    kept = [name for name in used if name in learned]
    definitions = {
        n: sql for n in used if isinstance(sql := graph.get(n), str) and n not in learned
    }
    card = {
        "settings": asdict(settings),
        "pipeline": asdict(pipeline),
        "sql_digest": sql_files.digest(
            {**sql_files.model("statistics", "detail_statistics"), **definitions}
        ),
    }
    if own.tables or "related_terms" in used:  # No digest would tell that these have changed.
        earlier = None
    if earlier and (growth := growth_of(earlier, card, warehouse, documents)):
        progress("Adding the new documents to the model", None)
        parts = Update(warehouse, graph, earlier.parts, growth, settings).changed_parts()
        parts = {name: _for_new_documents(name, part) for name, part in parts.items()}
        return Indexer(earlier.card | growth.card, definitions, earlier.parts | parts)

    values = StoredValues(folder)
    for name, table in given.items():
        values.hand_on(name, table)
    run = TrainingRun(
        warehouse, values, pipeline.training_graph(own.definitions), learned, settings, progress
    )
    run.learn(kept)
    card |= {"importance": importance(values), **run.card}
    card |= history(vocabulary_digest(warehouse, doc_ids, kinds), documents, training_details)
    parts = {name: _for_new_documents(name, values[name]) for name in kept}
    return Indexer(card, definitions, parts | {n: t for n, t in own.tables.items() if n in kept})


def _for_new_documents(name: str, part: Any) -> Any:
    """A table with only the fold that new documents have, and in a fixed order."""
    if not isinstance(part, pa.Table):
        return part
    if name == "training_documents":
        return part.drop_columns("fold")
    table = pl.DataFrame(part)
    if "fold" in table.columns:
        table = table.filter(fold=COUNT_FOLDS)
    return table.sort(table.columns[:3]).to_arrow()
