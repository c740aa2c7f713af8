"""Archives opened and split files joined. No member is ever written to disk under its name."""

import re
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from string import ascii_lowercase
from typing import IO

from citemesh.readers import limits, listings
from citemesh.readers.sources import Source, content_head, decompressed, explained_damage, held
from citemesh.runtime.errors import InputError

_PART = re.compile(r"(.*\.rrf)\.([a-z]{2})(?<!gz)(?<!xz)(?:\.gz)?", re.IGNORECASE)
_PART_SUFFIXES = ["".join(letters) for letters in product(ascii_lowercase, repeat=2)]
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}  # Workbooks are zip archives too.


@dataclass(frozen=True)
class Damaged:
    source: Source
    fault: str


def unpacked(sources: Iterable[Source | Damaged], depth: int = 0) -> Iterator[Source | Damaged]:
    """Each file that is not an archive, and the members of each that is."""
    parts: dict[str, dict[str, Source]] = defaultdict(dict)
    for source in sources:
        if isinstance(source, Damaged):
            yield source
        elif part := _PART.fullmatch(source.name):
            parts[part[1]][part[2].lower()] = source
        else:
            try:
                with explained_damage():
                    members = _members(source, depth)
                    yield from [source] if members is None else unpacked(members, depth + 1)
            except InputError as error:
                yield Damaged(source, str(error))
    for name, by_suffix in parts.items():
        first = replace(by_suffix[min(by_suffix)], name=name)
        try:
            with explained_damage():
                yield _joined(first, by_suffix)
        except InputError as error:
            yield Damaged(first, str(error))


def _joined(first: Source, by_suffix: dict[str, Source]) -> Source:
    """UMLS cuts its files anywhere, even inside a row. Gzip files joined end to end are gzip."""
    suffixes = _PART_SUFFIXES[: len(by_suffix)]
    if missing := [suffix for suffix in suffixes if suffix not in by_suffix]:
        raise InputError(f"its part .{missing[0]} is missing; give all the parts together")

    def opened() -> Iterator[IO[bytes]]:
        for suffix in suffixes:
            with by_suffix[suffix].open_raw() as raw:
                yield raw

    content, size = held(opened())
    share = sum(part.share for part in by_suffix.values())
    return replace(first, content=content, size=size, share=share)


def _members(archive: Source, depth: int) -> Iterator[Source | Damaged] | None:
    with archive.open_raw() as raw:
        head = content_head(raw, tarfile.BLOCKSIZE)
        is_tar = head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]
        is_zip = head.startswith((b"PK\x03\x04", b"PK\x05\x06")) and _OFFICE_PARTS.isdisjoint(
            zipfile.ZipFile(raw).namelist()
        )
    if not (is_tar or is_zip):
        return None
    if depth >= limits.ARCHIVE_DEPTH:
        raise InputError(
            f"archives nest deeper than the limit of {limits.ARCHIVE_DEPTH}; unpack the outer ones"
        )
    return _not_empty(_tar_members(archive) if is_tar else _zip_members(archive))


def _not_empty(members: Iterator[Source | Damaged]) -> Iterator[Source | Damaged]:
    member = None
    for member in members:
        yield member
    if member is None:
        raise InputError("the archive holds no files to read; check that it is the right one")


def _member(archive: Source, name: str, position: int, may_be_prose: bool) -> Source:
    share_read = archive.share_read + archive.share * position / archive.size
    name = f"{archive.name}/{listings.printable(name)}"
    return Source(name, b"", 0, archive.modified_at, False, share_read, 0.0, may_be_prose)


def _filled(member: Source, stream: IO[bytes]) -> Source:
    content, size = held([stream])
    return replace(member, content=content, size=size)


def _zip_members(archive: Source) -> Iterator[Source | Damaged]:
    with archive.open_raw() as raw, zipfile.ZipFile(raw) as zipped:
        # zipfile holds each member to the size that it declares.
        limits.check_expansion(archive.size, sum(entry.file_size for entry in zipped.infolist()))
        entries = [entry for entry in zipped.infolist() if not entry.is_dir()]
        names = set(listings.wanted([entry.filename for entry in entries]))
        prose = listings.prose_names([*names])
        for entry in sorted(entries, key=lambda entry: entry.filename):
            if entry.filename in names:
                member = _member(archive, entry.filename, raw.tell(), entry.filename in prose)
                try:
                    with explained_damage(), zipped.open(entry) as stream:
                        yield _filled(member, stream)
                except InputError as error:
                    yield Damaged(member, str(error))
                except RuntimeError:
                    fault = "it has a password or an unusual compression; unpack it yourself"
                    yield Damaged(member, fault)


def _tar_members(archive: Source) -> Iterator[Source]:
    @cache
    def prose() -> set[str]:
        """A tar archive has no list of contents, so this takes a pass of its own."""
        with archive.open_raw() as raw:
            return listings.prose_names([name for name, _ in _tar_entries(raw, archive.size)])

    with archive.open_raw() as raw:
        for name, stream in _tar_entries(raw, archive.size):
            position = raw.tell()
            may_be_prose = listings.is_prose_name(name) and name in prose()
            yield _filled(_member(archive, name, position, may_be_prose), stream)


def _tar_entries(raw: IO[bytes], size: int) -> Iterator[tuple[str, IO[bytes]]]:
    stream, total = decompressed(raw)[1], 0
    with tarfile.open(fileobj=stream, mode="r|", bufsize=1 << 16) as tar:
        while entry := tar.next():
            total += entry.size
            limits.check_expansion(size, total)
            wanted = entry.isfile() and not listings.is_clutter(entry.name)
            if wanted and (content := tar.extractfile(entry)):
                yield entry.name, content
        # tarfile takes a missing or broken header for the end of the archive.
        assert tar.fileobj
        if tar.fileobj.tell() < tar.offset + tarfile.BLOCKSIZE:
            raise EOFError("it has no end mark")
        while rest := tar.fileobj.read(1 << 16):
            if any(rest):
                raise EOFError("a member's header is broken")
