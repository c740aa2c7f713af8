"""The most similar training documents, by sparse cosine."""

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from citemesh.parallel import map_in_threads
from citemesh.resources import count_cores

# A feature lists only the documents in which it weighs most, so that the cost of a search does not
# grow with the training set.
MAX_POSTINGS = 1000


def build_index(vectors: sparse.csr_array) -> sparse.csr_array:
    """Features by training documents."""
    index = vectors.T.tocsr()
    for feature in np.flatnonzero(np.diff(index.indptr) > MAX_POSTINGS):
        weights = index.data[index.indptr[feature] : index.indptr[feature + 1]]
        weights[np.argsort(-weights, kind="stable")[MAX_POSTINGS:]] = 0
    index.eliminate_zeros()
    return index


def nearest(vectors: sparse.csr_array, index: sparse.csr_array, count: int) -> sparse.coo_array:
    """Similarities of each row to at most `count` training documents."""
    step = max(64, min(2000, -(-vectors.shape[0] // count_cores())))
    queries, postings = sparse.csr_matrix(vectors), sparse.csr_matrix(index)
    blocks = map_in_threads(
        lambda start: sp_matmul_topn(queries[start : start + step], postings, count, 0.0),
        range(0, vectors.shape[0], step),
    )
    return sparse.coo_array(sparse.vstack(blocks, format="csr"))
