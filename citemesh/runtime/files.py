"""Files that appear whole or not at all, and telling a full disk from other failures."""

import contextlib
import errno
import os
import re
from collections.abc import Iterator
from pathlib import Path

from citemesh.runtime.errors import CitemeshError, InputError

# DuckDB, Arrow and NumPy pass on the system's words, or their own, but not always its error number.
_NO_ROOM = re.compile(
    r"no space left|enough (free )?space|file too large|quota exceeded|requested and \d+ written",
    re.IGNORECASE,
)


def is_disk_full(error: BaseException | str) -> bool:
    return bool(_NO_ROOM.search(str(error)))


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft's path. The draft takes the place of `path` if all goes well."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"cannot write {path}; give --output a file in a folder that exists")
    with _naming_full_disk(path):
        if path.exists() and not path.is_file():  # A device or a pipe.
            yield path
            return
        path = path.resolve()
        draft = path.with_name(f".{os.getpid()}-{path.name}")
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextlib.contextmanager
def _naming_full_disk(path: Path) -> Iterator[None]:
    """Each library has an exception of its own for it, and none names the user's file."""
    try:
        yield
    except Exception as error:
        if isinstance(error, CitemeshError) or not is_disk_full(error):
            raise
        raise OSError(errno.ENOSPC, "No space left on device", str(path)) from error
