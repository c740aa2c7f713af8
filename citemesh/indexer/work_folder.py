"""The folder through which the tasks of a training hand on their results."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from citemesh.model.folder import WORK_PREFIX


@contextlib.contextmanager
def work_folder(near: Path) -> Iterator[Path]:
    """In or above the folder `near`, since the system's own may be small or not shared."""
    parent, *above = (
        place for place in (near.absolute(), *near.absolute().parents) if place.is_dir()
    )
    # A training that was killed left these, perhaps before `near` and its parent were made.
    for lock in [
        file for place in (parent, *above[:2]) for file in place.glob(f"{WORK_PREFIX}*/in-use")
    ]:
        with contextlib.suppress(Timeout, OSError):
            with FileLock(lock.with_name("lock"), blocking=False):
                pass
            shutil.rmtree(lock.parent)
    with (
        tempfile.TemporaryDirectory(
            prefix=WORK_PREFIX, dir=parent, ignore_cleanup_errors=True
        ) as name,
        FileLock(Path(name, "lock")),
    ):
        Path(name, "in-use").touch()
        yield Path(name)
