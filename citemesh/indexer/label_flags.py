"""What the training documents carry and name, as one matrix of documents by labels.

A batch needs only its neighbours' rows, and gets them at a cost that the other rows do not raise.
"""

import numpy as np
import polars as pl
import pyarrow as pa
from scipy import sparse

_BITS = {"is_assigned": 1, "is_major": 2, "is_matched": 4}


def packed(pairs: pl.DataFrame) -> np.ndarray:
    """The matrix's value for each row of `training_pairs`."""
    bits = pl.sum_horizontal(pl.col(name).cast(pl.Int8) * bit for name, bit in _BITS.items())
    return pairs.select(bits.cast(pl.Int8)).to_series().to_numpy()


def unpacked(flags: sparse.csr_array, row_nos: np.ndarray) -> pa.Table:
    """These documents' rows of `training_pairs`."""
    rows = flags[row_nos]
    columns = {name: rows.data & bit > 0 for name, bit in _BITS.items()}
    owners = np.repeat(row_nos, np.diff(rows.indptr))
    return pa.table({"row_no": owners, "label_id": rows.indices, **columns})


def having(flags: sparse.csr_array, name: str) -> sparse.csr_array:
    """True where a flag, such as is_assigned, is set."""
    cells = (flags.data & _BITS[name] > 0, flags.indices.copy(), flags.indptr.copy())
    marked = sparse.csr_array(cells, flags.shape)
    marked.eliminate_zeros()
    return marked
