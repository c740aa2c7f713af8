"""Showing stored documents to a model's SQL: all at once, or a batch at a time."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pyarrow as pa

from citemesh.features.inputs import in_warehouse
from citemesh.features.relations import feature_graph
from citemesh.runtime.tasks import run_tasks
from citemesh.store.batches import batch_slices, count_batch_threads, document_sizes
from citemesh.store.database import Database
from citemesh.store.graph import Graph
from citemesh.store.handle import WarehouseHandle
from citemesh.store.sealed import Relations, SealedDatabase
from citemesh.store.selection import DocIds


def sealed_for(
    warehouse: Database,
    doc_ids: DocIds,
    graph: Graph | None = None,
    tables: Mapping[str, pa.Table] | None = None,
) -> SealedDatabase:
    """A database that can build any feature of these documents."""
    values = {**(tables or {}), **in_warehouse(warehouse, doc_ids).values}
    return SealedDatabase({**feature_graph(), **(graph or {})}, values)


def in_batches[Result](
    warehouse: Database,
    doc_ids: DocIds,
    graph: Graph,
    shared: Mapping[str, Any],
    work: Callable[[Relations], Result],
    report: Callable[[float], None] = lambda share: None,
) -> Iterator[Result]:
    """What `work` makes of each batch of the documents, in their order."""
    count_threads, handle = count_batch_threads(), WarehouseHandle(warehouse)
    sizes = document_sizes(warehouse, doc_ids)["count_words"].to_numpy()
    cuts = batch_slices(sizes, count_threads)

    def run(cut: slice) -> Result:
        with (
            handle.opened() as opened,
            sealed.batch(in_warehouse(opened, doc_ids[cut]).values) as batch,
        ):
            return work(batch)

    with (
        SealedDatabase(graph, shared, is_for_batches=True) as sealed,
        contextlib.closing(run_tasks(run, cuts, count_threads, kind="background")) as results,
    ):
        for cut, result in zip(cuts, results, strict=True):
            report(cut.stop / len(doc_ids))
            yield result
