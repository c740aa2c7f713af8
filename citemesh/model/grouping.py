"""Groups of similar documents, which stand in for private ones in a packed model.

Matrices here have one row per document, unless a name says otherwise.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from citemesh.learners.neighbours import nearest, thinned

GROUP_SIZE = 4
_COPY_SIMILARITY = 0.8  # A revised text must not count as a second witness of its own words.
_COUNT_NEAREST = 20
_SEARCH_FEATURES = 60


@dataclass(frozen=True)
class Grouping:
    """Copies of a document, and near-copies, count as one text."""

    is_private: NDArray[np.bool_]
    texts: sparse.csr_array  # Private texts by documents.
    groups: sparse.csr_array  # Groups by private texts. No text is in two groups.

    @classmethod
    def of(
        cls, vectors: sparse.csr_array, text_keys: NDArray[np.int64], is_private: NDArray[np.bool_]
    ) -> Self:
        rows = np.flatnonzero(is_private)
        same_key = _membership(np.unique(text_keys[rows], return_inverse=True)[1])
        alike = _similarities(same_key @ vectors[rows], is_exact=True) >= _COPY_SIMILARITY
        texts = _membership(connected_components(alike, directed=False)[1]) @ same_key
        texts @= sparse.eye_array(len(is_private), dtype=np.float32, format="csr")[rows]
        return cls(is_private, texts, _groups(texts @ vectors))

    def shared(self, matrix: sparse.csr_array) -> sparse.csr_array:
        """For each group, true in the columns that two or more of its texts have."""
        return self.groups @ _present(self.texts @ _present(matrix)) >= 2

    def shared_vectors(self, vectors: sparse.csr_array) -> sparse.csr_array:
        """For each group, its shared features, in a vector of its documents' mean length."""
        members = self.groups @ self.texts
        lengths = members @ _lengths(vectors) / members.sum(axis=1)
        return _scaled((members @ vectors).multiply(self.shared(vectors)), lengths)

    def support(self, left: sparse.csr_array, right: sparse.csr_array) -> sparse.csr_array:
        """For each column of the one and of the other: 1 if only one private text has both.

        It is more if several texts have both, or a public document has.
        """
        left, right, public = _present(left), _present(right), ~self.is_private
        private = _present(self.texts @ left).T @ _present(self.texts @ right)
        return sparse.csr_array(private + 2 * (left[public].T @ right[public]))

    def lone_columns(self, matrix: sparse.csr_array) -> NDArray[np.bool_]:
        """True for the columns that one private text has, and no other document."""
        matrix = _present(matrix)
        count_public = ~self.is_private @ matrix
        return (_present(self.texts @ matrix).sum(axis=0) == 1) & (count_public == 0)


def _groups(vectors: sparse.csr_array) -> sparse.csr_array:
    """The texts with the closest neighbours choose first. A few may be left without a group."""
    numbers, count = np.full(vectors.shape[0], -1), 0
    while len(free := np.flatnonzero(numbers < 0)) >= GROUP_SIZE:
        similar, count_before = _similarities(vectors[free]), count
        for row in np.argsort(-similar.power(4).sum(axis=1), kind="stable"):
            cells = slice(*similar.indptr[row : row + 2])
            others = free[similar.indices[cells][np.argsort(-similar.data[cells], kind="stable")]]
            others = others[(numbers[others] < 0) & (others != free[row])][: GROUP_SIZE - 1]
            if numbers[free[row]] < 0 and len(others) == GROUP_SIZE - 1:
                numbers[[free[row], *others]] = count
                count += 1
        if count == count_before:
            break
    return _membership(numbers)


def _similarities(vectors: sparse.csr_array, is_exact: bool = False) -> sparse.csr_array:
    unit = _scaled(vectors, 1.0)
    queries = unit if is_exact else thinned(unit, _SEARCH_FEATURES)
    return nearest(queries, unit.T.tocsr(), _COUNT_NEAREST).tocsr()


def _membership(numbers: NDArray[np.integer]) -> sparse.csr_array:
    """One row for each number from 0, with ones in the places where it stands."""
    places = np.flatnonzero(numbers >= 0)
    cells = (numbers[places].astype(np.int32), places.astype(np.int32))
    shape = (numbers.max(initial=-1) + 1, len(numbers))
    return sparse.csr_array((np.ones(len(places), np.float32), cells), shape)


def _present(matrix: sparse.csr_array) -> sparse.csr_array:
    return (matrix != 0).astype(np.float32)


def _lengths(vectors: sparse.csr_array) -> NDArray[np.float32]:
    return np.sqrt(vectors.power(2).sum(axis=1))


def _scaled(vectors: sparse.csr_array, lengths: NDArray[np.float32] | float) -> sparse.csr_array:
    factors = lengths / _lengths(vectors).clip(1e-9)
    return sparse.csr_array(vectors.multiply(factors[:, None]), dtype=np.float32)
