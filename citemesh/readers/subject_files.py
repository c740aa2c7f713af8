"""Annif's corpus of whole texts: each .txt has its subjects in a .tsv or .key file beside it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from posixpath import dirname

from citemesh.readers import limits
from citemesh.readers.archives import Damaged
from citemesh.readers.formats.text_with_subjects import joined
from citemesh.readers.labels import URI_START
from citemesh.readers.sources import Source, explained_damage
from citemesh.runtime.errors import InputError

type Entry = Source | Damaged

_SUFFIXES = (".txt", ".tsv", ".key")
_HELD_BYTES = 256 << 20  # Of an archive's members, which may come in any order.
_SUBJECT_BYTES = 1 << 16
# A .tsv file of any other shape is a table, which only happens to share a text's name.
_SUBJECT_LINES = re.compile(rf"\W*{URI_START}.*|\s*<\w+:.*|[^\t]*", re.DOTALL)


def with_subject_files(entries: Iterable[Entry]) -> Iterator[Entry]:
    """The entries in their order, with each text and its subjects as one."""
    waiting: list[Entry] = []
    size = 0
    for entry in entries:
        if not (waiting or _suffix(entry) in _SUFFIXES):
            yield entry
            continue
        waiting.append(entry)
        if isinstance(entry, Source) and isinstance(entry.content, bytes):
            size += entry.size
        if size > _HELD_BYTES and _suffix(entry) == ".txt":
            yield from _paired(waiting)
            waiting, size = [], 0
    yield from _paired(waiting)


def _suffix(entry: Entry) -> str:
    return entry.name[-4:].lower() if isinstance(entry, Source) else ""


def _paired(entries: list[Entry]) -> Iterator[Entry]:
    files = {(e.name[:-4], _suffix(e)): e for e in entries if isinstance(e, Source)}
    subjects = {
        stem: file
        for suffix in (".key", ".tsv")  # Where both are there, the later counts.
        for (stem, own_suffix), file in files.items()
        if own_suffix == suffix and (stem, ".txt") in files and _lists_subjects(file)
    }
    folders = {*map(dirname, subjects)}
    for entry in entries:
        if isinstance(entry, Damaged) or _suffix(entry) not in _SUFFIXES:
            yield entry
        elif (listing := subjects.get(entry.name[:-4])) is None:
            yield replace(entry, may_be_prose=True) if dirname(entry.name) in folders else entry
        elif _suffix(entry) == ".txt":
            yield _joined(entry, listing)
        elif entry is not listing and _suffix(entry) == ".tsv":
            yield entry


def _lists_subjects(file: Source) -> bool:
    if file.size > _SUBJECT_BYTES:
        return False
    try:
        content = _content(file).decode("utf-8-sig", "replace")
    except InputError:
        return False  # It is reported when it is read by itself.
    return _suffix(file) == ".key" or bool(_SUBJECT_LINES.fullmatch(content))


def _joined(text: Source, subjects: Source) -> Entry:
    try:
        content = joined(_content(text), _content(subjects))
    except InputError as error:
        return Damaged(text, str(error))
    modified_at = max(text.modified_at, subjects.modified_at)
    return replace(text, content=content, size=len(content), modified_at=modified_at)


def _content(file: Source) -> bytes:
    limits.check_record_size(file.size, "the document")
    with explained_damage(), file.open_raw() as raw:
        return raw.read()
