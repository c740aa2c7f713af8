"""Training the default model."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa

from citemesh.features.families import Families
from citemesh.features.values import numbered_families
from citemesh.indexer.model import Indexer
from citemesh.indexer.pipeline import OUTPUTS, Pipeline, learned_names
from citemesh.indexer.settings import COUNT_FOLDS, Settings
from citemesh.indexer.training_run import TrainingRun
from citemesh.learners.stored import StoredValues
from citemesh.runtime.progress import Progress
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.graph import needed
from citemesh.store.selection import DocIds


def train_indexer(
    warehouse: Database,
    doc_ids: DocIds,
    families: Families,
    settings: Settings,
    folder: Path,
    progress: Progress,
) -> Indexer:
    """The model's large matrices lie in the work `folder`, so save it before that goes."""
    progress("Reading the vocabulary", 0.0)
    script = sql_files.script("training/training_documents")
    documents = warehouse.arrow(script, [COUNT_FOLDS], selected_documents=doc_ids)
    given = {
        **families.tables,
        "families": numbered_families(families.weights),
        "model_settings": settings.table(),
        "training_documents": documents,
        "own_folds": documents.select(["doc_id", "fold", "text_key"]),
    }
    values = StoredValues(folder)
    for name, table in given.items():
        values.hand_on(name, table)

    pipeline = Pipeline.built_in(families.weights, families.definitions)
    graph, learned = pipeline.graph(), {*learned_names(), *given}
    used = needed(graph, [*OUTPUTS, "label_terms"], learned)
    kept = [name for name in used if name in learned]
    run = TrainingRun(warehouse, values, pipeline.training_graph(), learned, settings, progress)
    run.learn(kept)

    definitions = {
        n: sql for n in used if isinstance(sql := graph.get(n), str) and n not in learned
    }
    card = {
        "settings": asdict(settings),
        "sources": pipeline.sources,
        "signals": pipeline.signals,
        "sql_digest": sql_files.digest({**sql_files.model("statistics"), **definitions}),
        **run.card,
    }
    parts = {name: _for_new_documents(name, values[name]) for name in kept}
    return Indexer(
        card, definitions, parts | {n: t for n, t in families.tables.items() if n in kept}
    )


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
