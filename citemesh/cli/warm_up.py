"""Starting the parsing workers early. This module imports nothing that takes time."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from citemesh.readers.format import CHUNK_BYTES
from citemesh.runtime.locations import StrPath
from citemesh.runtime.tasks import keeping_workers

_PARSING_MODULES = ("citemesh.readers.units", "citemesh.store.tokenising")


def workers_for(paths: Iterable[StrPath]) -> AbstractContextManager[None]:
    """For a large input, the workers import their libraries while the caller imports its own."""
    is_large = any(
        path.is_dir() or (path.is_file() and path.stat().st_size > 8 * CHUNK_BYTES)
        for path in map(Path, paths)
    )
    return keeping_workers(_PARSING_MODULES if is_large else ())
