"""A model in one file: a zip archive of its card and its parts."""

import contextlib
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from citemesh.runtime.files import replacing

MAX_EXPANSION = 100  # Real models unpack to less than five times their packed size.


def write_archive(destination: Path, members: Mapping[str, Path]) -> None:
    with (
        replacing(destination) as draft,
        zipfile.ZipFile(
            draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive,
    ):
        for name, file in members.items():
            archive.write(file, name)


@contextlib.contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The archive as a folder to read from."""
    with (
        zipfile.ZipFile(path) as archive,
        tempfile.TemporaryDirectory(prefix="citemesh-", ignore_cleanup_errors=True) as folder,
    ):
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_EXPANSION * path.stat().st_size:
            raise ValueError(f"it unpacks to over {MAX_EXPANSION} times its size")
        archive.extractall(folder)
        yield Path(folder)
