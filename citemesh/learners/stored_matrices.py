"""Sparse matrices on disk, built a bounded piece at a time and mapped into memory when large."""

import itertools
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from citemesh.learners.neighbours import thinned
from citemesh.runtime.resources import memory_bytes

Rows = tuple[NDArray[np.integer], sparse.csr_array]  # Some rows' numbers, and those rows.

_ARRAYS = ("data", "indices", "indptr", "shape")
_MAPPED_FROM_BYTES = 64 << 20
_BYTES_PER_CELL_IN_HAND = 200  # Its copies take a tenth of this.


def save_matrix(stem: Path, matrix: sparse.csr_array) -> None:
    for name in _ARRAYS:
        np.save(_file(stem, name), getattr(matrix, name))


def load_matrix(folder: Path, stem: str) -> sparse.csr_array:
    files = [folder / f"{stem}.{name}.npy" for name in _ARRAYS]
    # Copy-on-write, as the kernels take no read-only arrays. Nothing writes to them.
    *arrays, shape = (
        np.load(file, "c" if file.stat().st_size > _MAPPED_FROM_BYTES else None) for file in files
    )
    return sparse.csr_array(tuple(arrays), shape=tuple(shape))


def save_stacked(stem: Path, parts: Sequence[Callable[[], Rows]], shape: tuple[int, int]) -> None:
    """Put each part's rows in their places. Rows of no part are empty."""
    lengths, dtype = np.zeros(shape[0], np.int64), np.dtype(np.float32)
    for numbers, rows in (part() for part in parts):
        lengths[numbers], dtype = np.diff(rows.indptr), rows.dtype
    starts = _allocate(stem, lengths, shape, dtype)
    for numbers, rows in (part() for part in parts):
        shifts = np.repeat(starts[numbers] - rows.indptr[:-1], np.diff(rows.indptr))
        _write(stem, shifts + np.arange(rows.nnz), rows)


def save_transposed(stem: Path, matrix: sparse.csr_array, most: int | None = None) -> None:
    """Of each column, keep the `most` cells farthest from zero; of equal ones, the first."""
    step = memory_bytes() // _BYTES_PER_CELL_IN_HAND
    lengths = np.zeros(matrix.shape[1], np.int64)
    for start in range(0, matrix.nnz, step):
        lengths += np.bincount(matrix.indices[start : start + step], minlength=len(lengths))
    kept = np.minimum(lengths, most or matrix.shape[0])
    starts = _allocate(stem, kept, matrix.shape[::-1], matrix.dtype)
    ends = np.searchsorted(lengths.cumsum(), range(step, matrix.nnz, step))
    for first, last in itertools.pairwise(np.unique([0, *ends, len(lengths)])):
        columns = matrix[:, first:last].T.tocsr()
        _write(
            stem, slice(starts[first], starts[last]), thinned(columns, most) if most else columns
        )


def _allocate(
    stem: Path, lengths: NDArray[np.int64], shape: tuple[int, ...], dtype: np.dtype
) -> NDArray[np.integer]:
    count = int(lengths.sum())
    index_type = np.dtype(np.int32 if count <= np.iinfo(np.int32).max else np.int64)
    starts = np.append(0, lengths.cumsum()).astype(index_type)
    np.save(_file(stem, "indptr"), starts)
    np.save(_file(stem, "shape"), shape)
    for name, kind in (("data", dtype), ("indices", index_type)):
        # Really written: a full disk is then an error here, and no crash in the mapping later.
        with _file(stem, name).open("wb") as file:
            header = {"descr": kind.str, "fortran_order": False, "shape": (count,)}
            np.lib.format.write_array_header_1_0(file, header)
            for start in range(0, count, 1 << 20):
                file.write(bytes(min(1 << 20, count - start) * kind.itemsize))
    return starts


def _write(stem: Path, places: NDArray[np.integer] | slice, rows: sparse.csr_array) -> None:
    for name in ("data", "indices") if rows.nnz else ():
        np.load(_file(stem, name), "r+")[places] = getattr(rows, name)


def _file(stem: Path, array: str) -> Path:
    return stem.with_name(f"{stem.name}.{array}.npy")
