"""From the rows of SQL, through polars, to a sparse matrix."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from citemesh.features.inputs import in_warehouse
from citemesh.features.relations import feature_graph
from citemesh.runtime.errors import InputError
from citemesh.runtime.resources import memory_bytes
from citemesh.runtime.tasks import run_tasks
from citemesh.store.batches import batch_slices, count_batch_threads, document_sizes
from citemesh.store.database import Database
from citemesh.store.graph import Graph
from citemesh.store.handle import WarehouseHandle
from citemesh.store.sealed import Relations, SealedDatabase
from citemesh.store.selection import DocIds

_BYTES_PER_VALUE = 100  # At the peak of building a matrix, with DuckDB's share beside it.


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


def to_sparse(
    cells: pa.Table | pl.DataFrame, doc_ids: DocIds, count_columns: int
) -> sparse.csr_array:
    """From (doc_id, column_no, value) rows, given the ids of the matrix's rows."""
    cells = pl.DataFrame(cells)
    positions = (row_numbers(cells, doc_ids), cells["column_no"].cast(pl.Int32).to_numpy())
    filling = cells["value"].cast(pl.Float32).to_numpy()
    return sparse.csr_array((filling, positions), shape=(len(doc_ids), count_columns))


def row_numbers(rows: pa.Table | pl.DataFrame, doc_ids: DocIds) -> np.ndarray:
    return pc.index_in(rows["doc_id"].to_numpy(), pa.array(doc_ids)).to_numpy()


def check_size(count_values: int) -> None:
    if count_values > np.iinfo(np.int32).max:  # liblinear and the kernels index with 32 bits.
        raise InputError("the matrix has over 2^31 values; choose fewer documents with --where")
    if count_values * _BYTES_PER_VALUE > memory_bytes():
        raise InputError(
            f"the matrix does not fit in {memory_bytes() / 1e9:.1f} GB; give a larger --memory, "
            "choose fewer documents with --where, or train the default model, which needs none"
        )
