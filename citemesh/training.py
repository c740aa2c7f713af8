"""From labelled documents in a warehouse to a model."""

import datetime
from importlib import metadata

from citemesh.errors import WarehouseError
from citemesh.indexer.fitting import fit_indexer
from citemesh.indexer.settings import Settings
from citemesh.model.base import Model
from citemesh.progress import Progress, silent
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.selection import select_documents

MIN_DOCUMENTS = 20


def train(
    warehouse: Database,
    where: str | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Model:
    doc_ids = select_documents(warehouse, where, labelled=True)
    warehouse.select(doc_ids)
    corpus = warehouse.frame(sql_files.script("training/corpus_summary")).row(0, named=True)
    if corpus["count_distinct_texts"] < MIN_DOCUMENTS:
        cure = "widen --where or load more" if where else "load more with `citemesh ingest`"
        raise WarehouseError(
            f"too few labelled documents: training needs {MIN_DOCUMENTS} different texts with "
            f"MeSH headings and found {corpus['count_distinct_texts']}; {cure}"
        )
    model = fit_indexer(warehouse, doc_ids, settings or Settings(), progress)
    model.card = {
        "trained_at": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        "citemesh_version": metadata.version("citemesh"),
        "trained_on": {"where": where, **corpus},
        **model.card,
    }
    return model
