"""Results kept on disk as they finish, so that an interrupted experiment resumes."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

import polars as pl

from citemesh.runtime.files import replacing


class Unsupported(Exception):
    """The corpus cannot support a cell. The message says why, and stands in the report."""


class Cells:
    def __init__(self, folder: Path, fingerprint: str, is_fresh: bool = False) -> None:
        """Cells made under another fingerprint, that is from other inputs, are thrown away."""
        self._folder = folder / fingerprint
        for old in folder.glob("[0-9a-f]" * len(fingerprint)):
            if is_fresh or old != self._folder:
                shutil.rmtree(old)
        self._folder.mkdir(parents=True, exist_ok=True)
        self.count_reused = 0
        self._used: set[Path] = set()

    def get(self, key: object, compute: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        """The frame kept under `key`, computed now if there is none. Keys compare by `repr`."""
        path = self._path(key)
        if path.exists():
            self.count_reused += path not in self._used
        else:
            frame = compute()
            with replacing(path) as draft:
                frame.write_parquet(draft)
        self._used.add(path)
        return pl.read_parquet(path, glob=False)

    def __contains__(self, key: object) -> bool:
        return self._path(key).exists()

    def _path(self, key: object) -> Path:
        return self._folder / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:20]}.parquet"
