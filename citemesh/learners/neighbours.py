"""The most similar training documents, by sparse cosine."""

import warnings

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from citemesh.runtime.resources import count_shared_cores

# A build without OpenMP searches in one thread, with the same result.
warnings.filterwarnings("ignore", "sparse_dot_topn: extension was compiled without")


def nearest(vectors: sparse.csr_array, index: sparse.csr_array, count: int) -> sparse.coo_array:
    """Similarities of each row to at most `count` training documents.

    `index` is features by training documents.
    """
    # The search holds the GIL, so it takes the cores of the batches that wait beside it too.
    threads = min(count_shared_cores(), 1 + vectors.shape[0] // 64)
    queries, postings = sparse.csr_matrix(vectors), sparse.csr_matrix(index)
    return sparse.coo_array(sp_matmul_topn(queries, postings, count, 0.0, n_threads=threads))


def thinned(matrix: sparse.csr_array, most: int) -> sparse.csr_array:
    """Of each row, the `most` cells farthest from zero; of equal ones, the first."""
    kept = matrix.copy()
    for row in np.flatnonzero(np.diff(kept.indptr) > most):
        values = kept.data[kept.indptr[row] : kept.indptr[row + 1]]
        sizes = np.abs(values)
        floor = np.partition(sizes, -most)[-most]
        values[np.flatnonzero(sizes == floor)[most - np.count_nonzero(sizes > floor) :]] = 0
        values[sizes < floor] = 0
    kept.eliminate_zeros()
    return kept
