"""Starting the parsing workers early. This module imports nothing that takes time."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from citemesh.locations import StrPath
from citemesh.parallel import workers_ready
from citemesh.readers.format import CHUNK_BYTES
from citemesh.resources import count_cores


def workers_for(paths: Iterable[StrPath]) -> AbstractContextManager[None]:
    """For a large input, the workers import their libraries while the caller imports its own."""
    is_large = any(
        path.is_dir() or (path.is_file() and path.stat().st_size > 8 * CHUNK_BYTES)
        for path in map(Path, paths)
    )
    return workers_ready() if is_large and count_cores() > 1 else nullcontext()
