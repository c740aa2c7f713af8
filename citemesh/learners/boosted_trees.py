"""LightGBM: its Python package for fitting, and its C interface for scoring.

The package imports scikit-learn, which takes as long as all else in indexing one text.
"""

import contextlib
import ctypes
import ctypes.util
import importlib.util
import os
import weakref
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from citemesh.runtime.errors import ModelError

# Threads that spin for long make LightGBM crawl whenever another program uses a core, and threads
# that never spin slow it too. These bound the spinning of GNU's and of LLVM's OpenMP.
os.environ.setdefault("GOMP_SPINCOUNT", "500")
os.environ.setdefault("KMP_BLOCKTIME", "1")

_FLOAT32, _BY_COLUMN, _PROBABILITY, _FIRST_TREE, _ALL_TREES = 0, 0, 0, 0, -1


def lightgbm() -> ModuleType:
    with _needing_openmp():
        return importlib.import_module("lightgbm")


class Trees:
    """A binary classifier, from LightGBM's text. Threads can share it."""

    def __init__(self, text: str) -> None:
        self._handle, count_trees = ctypes.c_void_p(), ctypes.c_int()
        _call("LoadModelFromString", text.encode(), *map(ctypes.byref, (count_trees, self._handle)))
        weakref.finalize(self, _call, "Free", self._handle)

    def probabilities(self, matrix: NDArray[np.float32], count_threads: int) -> NDArray[np.float32]:
        matrix, scores = np.asfortranarray(matrix, np.float32), np.empty(len(matrix))
        _call(
            "PredictForMat",
            *(self._handle, matrix.ctypes, _FLOAT32, *matrix.shape, _BY_COLUMN),
            *(_PROBABILITY, _FIRST_TREE, _ALL_TREES, f"num_threads={count_threads}".encode()),
            *(ctypes.byref(ctypes.c_int64()), scores.ctypes),
        )
        return scores.astype(np.float32)


def _call(name: str, *arguments: object) -> None:
    if getattr(_library(), f"LGBM_Booster{name}")(*arguments):
        raise ValueError(_library().LGBM_GetLastError().decode())


@cache
def _library() -> ctypes.CDLL:
    package = importlib.util.find_spec("lightgbm")
    assert package and package.origin
    in_wheel = next(Path(package.origin).parent.rglob("lib_lightgbm.*"), None)
    with _needing_openmp():
        library = ctypes.CDLL(in_wheel or ctypes.util.find_library("_lightgbm"))
    library.LGBM_GetLastError.restype = ctypes.c_char_p
    return library


@contextlib.contextmanager
def _needing_openmp() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ModelError(
            "LightGBM cannot find OpenMP; run `brew install libomp` on macOS "
            "or `apt-get install libgomp1` on Debian"
        ) from error
