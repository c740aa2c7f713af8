"""From the paths that a user names to the files under them, and the bytes in those."""

import bz2
import contextlib
import errno
import hashlib
import io
import lzma
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from isal import igzip, isal_zlib

from citemesh.readers import limits, listings
from citemesh.readers.text import NOT_UTF8
from citemesh.runtime.errors import InputError
from citemesh.runtime.locations import StrPath

HEAD_BYTES = 1 << 16
_HELD_BYTES = 16 << 20
_TRIAL_BYTES = 4 << 20

_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": igzip.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"BZh[1-9]1AY": bz2.open,
}
_DAMAGE: tuple[Any, ...] = (
    *(EOFError, OSError, zlib.error, isal_zlib.error, lzma.LZMAError),
    *(tarfile.TarError, zipfile.BadZipFile),
)

Content = Path | bytes | IO[bytes]


@dataclass(frozen=True)
class Source:
    """One file on disk, or one member of an archive."""

    name: str  # Absolute, so that it can scope the ids that a user gave.
    content: Content
    size: int
    modified_at: float
    is_named: bool  # Named by the user, rather than found in a folder or an archive.
    share_read: float = 0.0  # How much of the whole input lies before this file.
    share: float = 0.0
    may_be_prose: bool = True

    @property
    def file_name(self) -> str:
        return Path(self.name).name

    def open_raw(self) -> IO[bytes]:
        if isinstance(self.content, Path):
            return self.content.open("rb")
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        return io.BufferedReader(_View(self.content, self.size))

    def digest(self) -> str:
        with self.open_raw() as raw:
            return hashlib.file_digest(raw, "sha256").hexdigest()  # type: ignore[call-overload]


class _View(io.RawIOBase):
    """A position of its own in a file that others read too, and that it does not close."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self._file, self._size, self._position = file, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = (0, self._position, self._size)[whence] + offset
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._position)
        count: int = self._file.readinto(buffer)  # type: ignore[attr-defined]
        self._position += count
        return count


def held(streams: Iterable[IO[bytes]]) -> tuple[Content, int]:
    """Content that can be read again, and its size. A large one goes to a nameless file."""
    spool: IO[bytes] = io.BytesIO()
    for stream in streams:
        if isinstance(spool, io.BytesIO):
            spool.write(stream.read(_HELD_BYTES))
            if spool.tell() < _HELD_BYTES:
                continue
            start, spool = spool.getvalue(), tempfile.TemporaryFile()  # noqa: SIM115
            spool.write(start)
        shutil.copyfileobj(stream, spool, 1 << 20)
    spool.flush()
    return spool.getvalue() if isinstance(spool, io.BytesIO) else spool, spool.tell()


@contextlib.contextmanager
def explained_damage() -> Iterator[None]:
    try:
        yield
    except PermissionError:
        raise InputError(
            "permission to read it was denied; close it in other programs, and check its owner"
        ) from None
    except FileNotFoundError:
        raise InputError(
            "it is gone, or a worker cannot see it; keep it where every machine has the same path"
        ) from None
    except UnicodeDecodeError:
        raise InputError(NOT_UTF8) from None
    except _DAMAGE as error:
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise InputError(
                f"there is no room to unpack it in {tempfile.gettempdir()}; "
                "free some, or set TMPDIR to another folder"
            ) from None
        cause = " ".join(str(error).split())
        raise InputError(
            f"the file is cut short or damaged ({cause}); copy or download it again"
        ) from None


def content_head(raw: IO[bytes], size: int = HEAD_BYTES) -> bytes:
    """The first bytes, decompressed."""
    opener = _decompressor(raw)
    head: bytes = (opener(raw) if opener else raw).read(size)
    raw.seek(0)
    return head


def decompressed(raw: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    """The first bytes of the content, and a stream of all of it."""
    head = content_head(raw)
    if not (opener := _decompressor(raw)):
        return head, raw
    size = raw.seek(0, io.SEEK_END)
    raw.seek(0)
    # Unlike zip, these formats declare no size, and parsing up to the limit would take gigabytes.
    # So the start is unpacked on trial, and the rest too while it looks likely to pass the limit.
    with contextlib.suppress(*_DAMAGE):  # What stands before any damage can still be read.
        trial, unpacked_size = opener(raw), 0
        while block := trial.read(1 << 18):
            unpacked_size += len(block)
            limits.check_expansion(size, unpacked_size)
            if raw.tell() > max(_TRIAL_BYTES, 2 * unpacked_size // limits.EXPANSION_RATIO):
                break
    raw.seek(0)
    return head, io.BufferedReader(limits.Expanding(opener(raw), size), HEAD_BYTES)


def _decompressor(raw: IO[bytes]) -> Callable[..., Any] | None:
    start = raw.read(8)
    raw.seek(0)
    return next(
        (opener for magic, opener in _DECOMPRESSORS.items() if re.match(magic, start)), None
    )


def find_sources(paths: Iterable[StrPath]) -> list[Source]:
    """List the files under the paths, in name order within a folder, as NLM's updates need."""
    sources = []
    for given in paths:
        path = Path(given).expanduser()
        if not path.exists():
            raise InputError(f"{path}: no such file or folder; check the path")
        sources += _folder_sources(path) if path.is_dir() else [_source(path, True, True)]
    total, before = sum(source.size for source in sources) or 1, 0
    for index, source in enumerate(sources):
        sources[index] = replace(source, share_read=before / total, share=source.size / total)
        before += source.size
    return sources


def _folder_sources(folder: Path) -> list[Source]:
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    names = listings.wanted([file.relative_to(folder).as_posix() for file in files])
    if not names:
        raise InputError(f"{folder}: the folder holds no files to read; check the path")
    prose = listings.prose_names(names)
    return [_source(folder / name, False, name in prose) for name in names]


def _source(file: Path, is_named: bool, may_be_prose: bool) -> Source:
    status = file.stat()
    content: Content = file.absolute()  # A worker may have another current folder.
    size = status.st_size
    if not file.is_file():  # A pipe can be read only once.
        with file.open("rb") as pipe:
            content, size = held([pipe])
    name = listings.printable(str(file.resolve()))
    return Source(name, content, size, status.st_mtime, is_named, may_be_prose=may_be_prose)
