"""The most similar training documents, by sparse cosine."""

from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from citemesh.parallel import map_in_threads
from citemesh.resources import count_cores


def nearest(vectors: sparse.csr_array, index: sparse.csr_array, count: int) -> sparse.coo_array:
    """Similarities of each row to at most `count` training documents.

    `index` is features by training documents.
    """
    step = max(64, min(2000, -(-vectors.shape[0] // count_cores())))
    queries, postings = sparse.csr_matrix(vectors), sparse.csr_matrix(index)
    blocks = map_in_threads(
        lambda start: sp_matmul_topn(queries[start : start + step], postings, count, 0.0),
        range(0, vectors.shape[0], step),
    )
    return sparse.coo_array(sparse.vstack(blocks, format="csr"))
