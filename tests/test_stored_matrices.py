import numpy as np
import pytest
from scipy import sparse

from citemesh.learners import stored_matrices
from citemesh.learners.stored_matrices import load_matrix, save_stacked, save_transposed


@pytest.fixture(params=["at once", "in pieces and mapped"])
def matrix(request, monkeypatch):
    if request.param != "at once":
        monkeypatch.setattr(stored_matrices, "memory_bytes", lambda: 5000)
        monkeypatch.setattr(stored_matrices, "_MAPPED_FROM_BYTES", 0)
    values = np.random.default_rng(0).integers(-3, 4, (40, 15)).astype(np.float32)
    values[:, 4] = values[7] = 0
    return sparse.csr_array(values)


def test_rows_go_to_their_places(matrix, tmp_path):
    groups = np.array_split(np.random.default_rng(0).permutation(40), 3)
    parts = [lambda rows=rows: (rows, matrix[rows]) for rows in groups]
    save_stacked(tmp_path / "whole", parts, matrix.shape)
    assert (load_matrix(tmp_path, "whole").toarray() == matrix.toarray()).all()


@pytest.mark.parametrize("most", [None, 5])
def test_a_column_keeps_its_largest_cells_and_of_equal_ones_the_first(matrix, tmp_path, most):
    save_transposed(tmp_path / "turned", matrix, most)
    expected = matrix.toarray().T
    for column in expected:
        column[np.argsort(-abs(column), kind="stable")[most or 40 :]] = 0
    assert (load_matrix(tmp_path, "turned").toarray() == expected).all()
