"""From the rows of SQL, through polars, to a sparse matrix."""

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from citemesh.runtime.errors import InputError
from citemesh.runtime.resources import memory_bytes
from citemesh.store.selection import DocIds

_BYTES_PER_VALUE = 100  # At the peak of building a matrix, with DuckDB's share beside it.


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
