"""A model in one file: a zip archive of its card and its parts."""

import contextlib
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, cast

from citemesh.writers.destination import replacing

MAX_EXPANSION = 100  # Real models unpack to less than five times their packed size.

if TYPE_CHECKING:
    _SystemPath = Path
else:
    _SystemPath = type(Path())  # Before Python 3.12, Path itself cannot be subclassed.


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
    """The archive as a folder to read from.

    Members are written under numbers, so no name in an archive ever reaches the file system.
    """
    with (
        zipfile.ZipFile(path) as archive,
        tempfile.TemporaryDirectory(prefix="citemesh-", ignore_cleanup_errors=True) as place,
    ):
        members = [member for member in archive.infolist() if not member.is_dir()]
        if sum(member.file_size for member in members) > MAX_EXPANSION * path.stat().st_size:
            raise ValueError(f"it unpacks to over {MAX_EXPANSION} times its size")
        files = {}
        for number, member in enumerate(sorted(members, key=lambda member: member.filename)):
            file = _Member(place, f"{number:06}")
            with archive.open(member) as source, file.open("wb") as copy:
                shutil.copyfileobj(source, copy)
            file.known_as = PurePosixPath(member.filename)
            files[file.known_as] = file
        yield cast(Path, _Folder(files, PurePosixPath(), Path(place, "absent")))


class _Member(_SystemPath):
    """A numbered file that answers to its name in the archive."""

    known_as: PurePosixPath

    @property
    def name(self) -> str:
        return self.known_as.name


@dataclass(frozen=True)
class _Folder:
    """As much of Path as a model needs to find its parts."""

    files: Mapping[PurePosixPath, Path]
    place: PurePosixPath
    absent: Path

    def __truediv__(self, name: str) -> Path | _Folder:
        inner = self.place / name
        if inner in self.files:
            return self.files[inner]
        if any(inner in file.parents for file in self.files):
            return _Folder(self.files, inner, self.absent)
        return self.absent

    def glob(self, pattern: str) -> Iterator[Path]:
        wanted = (self.place / pattern).parts
        for name, file in self.files.items():
            if len(name.parts) == len(wanted) and all(
                map(fnmatchcase, name.parts, wanted, strict=False)
            ):
                yield file
