"""From the paths that a user names to the files in them: folders, archives and compression."""

import bz2
import contextlib
import hashlib
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from isal import igzip, isal_zlib

from citemesh.errors import InputError
from citemesh.locations import StrPath
from citemesh.readers.text import NOT_UTF8

HEAD_BYTES = 1 << 16

_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": igzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"BZh9": bz2.open,
}
_DAMAGE: tuple[Any, ...] = (
    *(EOFError, OSError, zlib.error, isal_zlib.error, lzma.LZMAError),
    *(tarfile.TarError, zipfile.BadZipFile),
)


@dataclass(frozen=True)
class Source:
    """One file on disk, or one member of an archive."""

    name: str  # Absolute, so that it can scope the ids that a user gave.
    content: Path | bytes
    size: int
    modified_at: float
    is_named: bool  # Named by the user, rather than found in a folder or an archive.
    share_read: float = 0.0  # How much of the whole input lies before this file.
    share: float = 0.0

    @property
    def file_name(self) -> str:
        return Path(self.name).name

    def open_raw(self) -> IO[bytes]:
        return (
            self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)
        )

    def digest(self) -> str:
        with self.open_raw() as raw:
            return hashlib.file_digest(raw, "sha256").hexdigest()  # type: ignore[call-overload]


@contextlib.contextmanager
def explained_damage() -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise InputError("permission to read it was denied; check its owner and mode") from None
    except UnicodeDecodeError:
        raise InputError(NOT_UTF8) from None
    except _DAMAGE as error:
        raise InputError(
            f"the file is cut short or damaged ({error}); copy or download it again"
        ) from None


def decompressed(raw: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    """The first bytes of the content, and a stream of all of it."""
    magic = raw.read(8)
    raw.seek(0)
    opener = next((opener for key, opener in _DECOMPRESSORS.items() if magic.startswith(key)), None)
    head = (opener(raw) if opener else raw).read(HEAD_BYTES)
    raw.seek(0)
    return head, opener(raw) if opener else raw


def find_sources(paths: Iterable[StrPath]) -> list[Source]:
    """List the files under the paths, in name order within a folder, as NLM's updates need."""
    sources = []
    for given in paths:
        path = Path(given).expanduser()
        if not path.exists():
            raise InputError(f"{path}: no such file or folder; check the path")
        files = [path]
        if path.is_dir():
            found = sorted(file for file in path.rglob("*") if file.is_file())
            files = [file for file in found if not _is_clutter(file.relative_to(path).as_posix())]
            if not files:
                raise InputError(f"{path}: the folder holds no files; check the path")
        for file in files:
            # A pipe can be read only once.
            content = file if file.is_file() else file.read_bytes()
            status = file.stat()
            size = status.st_size if isinstance(content, Path) else len(content)
            sources.append(
                Source(str(file.resolve()), content, size, status.st_mtime, file == path)
            )
    total, before = sum(source.size for source in sources) or 1, 0
    for index, source in enumerate(sources):
        sources[index] = replace(source, share_read=before / total, share=source.size / total)
        before += source.size
    return sources


def archive_members(archive: Source) -> Iterator[Source] | None:
    """The files in a tar or zip archive, held in memory; None for any other file."""
    with archive.open_raw() as raw:
        head, _ = decompressed(raw)
        if head[257:262] == b"ustar":
            return _members(archive, _tar_entries)
        # An Excel workbook is a zip archive too.
        if head.startswith(b"PK\x03\x04") and {"[Content_Types].xml", "mimetype"}.isdisjoint(
            zipfile.ZipFile(raw).namelist()
        ):
            return _members(archive, _zip_entries)
    return None


def _members(
    archive: Source, entries: Callable[[IO[bytes]], Iterator[tuple[str, bytes]]]
) -> Iterator[Source]:
    with archive.open_raw() as raw:
        for name, content in entries(raw):
            if not _is_clutter(name):
                share_read = archive.share_read + archive.share * raw.tell() / archive.size
                name = f"{archive.name}/{name}"
                yield Source(name, content, len(content), archive.modified_at, False, share_read)


def _tar_entries(raw: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=decompressed(raw)[1], mode="r:") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name, content.read()


def _zip_entries(raw: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(raw) as archive:
        for name in sorted(archive.namelist()):
            if not name.endswith("/"):
                yield name, archive.read(name)


def _is_clutter(relative_name: str) -> bool:
    """Hidden files, and the checksums that NLM puts beside its downloads."""
    path = PurePosixPath(relative_name)
    return path.suffix == ".md5" or any(part.startswith((".", "__MACOSX")) for part in path.parts)
