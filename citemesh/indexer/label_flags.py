"""What the training documents carry and name, as one matrix of documents by labels.

A batch needs only its neighbours' rows, and gets them at a cost that the other rows do not raise.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl
import pyarrow as pa
from scipy import sparse

from citemesh.features.matrices import row_numbers

_BITS = {"is_assigned": 1, "is_major": 2, "is_matched": 4, "is_strong": 8}
ALL = (*_BITS,)
OF_NEIGHBOURS = ALL[:3]


def matrix(pairs: pl.DataFrame, row_nos: np.ndarray, count_labels: int) -> sparse.csr_array:
    """These documents' rows, from their `training_pairs`."""
    bits = pl.sum_horizontal(pl.col(name).cast(pl.Int8) * bit for name, bit in _BITS.items())
    values = pairs.select(bits.cast(pl.Int8)).to_series().to_numpy()
    rows = row_numbers(pairs.select(doc_id="row_no"), row_nos.astype(np.int64))
    places = (rows, pairs["label_id"].to_numpy())
    return sparse.csr_array((values, places), (len(row_nos), count_labels))


def unpacked(flags: sparse.csr_array, row_nos: np.ndarray, names: Iterable[str]) -> pa.Table:
    """These documents' rows of `training_pairs`."""
    rows = flags[row_nos]
    columns = {name: rows.data & _BITS[name] > 0 for name in names}
    owners = np.repeat(row_nos, np.diff(rows.indptr))
    return pa.table({"row_no": owners, "label_id": rows.indices, **columns})


def having(flags: sparse.csr_array, name: str) -> sparse.csr_array:
    """True where a flag, such as is_assigned, is set."""
    cells = (flags.data & _BITS[name] > 0, flags.indices.copy(), flags.indptr.copy())
    marked = sparse.csr_array(cells, flags.shape)
    marked.eliminate_zeros()
    return marked
