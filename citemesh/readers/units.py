"""Files grouped into units of work, and parsed on every core.

A large file is a unit of its own, cut into chunks. A run of small files shares a unit, and each is
parsed whole by one worker, so that a bad one contributes nothing but its rejection.
"""

import contextlib
import gc
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby, islice, repeat, takewhile
from typing import IO, Any

from citemesh.readers.archives import Damaged, unpacked
from citemesh.readers.batches import Batch, to_batch
from citemesh.readers.cleaning import cleaned
from citemesh.readers.format import Chunk, Context, Format, ReadOptions
from citemesh.readers.formats import detect_format
from citemesh.readers.items import Record, Rejection
from citemesh.readers.sources import Source, decompressed, explained_damage
from citemesh.readers.subject_files import with_subject_files
from citemesh.readers.text import in_chunks
from citemesh.runtime.errors import InputError
from citemesh.runtime.progress import Progress
from citemesh.runtime.tasks import run_tasks

_SMALL_FILE_BYTES = 4 << 20
_UNIT_FILES = 10_000
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# Tokenising has a fixed cost, which a task of many chunks pays once. The first tasks are short, so
# that a file of middling size is shared out too.
_FIRST_TASKS_CHUNKS, _TASK_CHUNKS = (4, 4, 4, 4), 12

Finish = Callable[[Batch], Batch]


@dataclass
class FileRead:
    """What became of one file. Its place in `Unit.files` is the `file_no` of its items."""

    name: str
    modified_at: float
    is_named: bool
    digest: str = ""
    format_name: str | None = None
    fault: str | None = None


@dataclass
class Unit:
    """Files that load together. If `batches` raises InputError, the only file has failed."""

    files: list[FileRead] = field(default_factory=list)
    batches: Iterator[Batch] = field(default_factory=lambda: iter(()))


def read_units(
    sources: Iterable[Source],
    options: ReadOptions,
    progress: Progress,
    is_loaded: Callable[[FileRead], bool] = lambda file: False,
    finish: Finish = dict,
) -> Iterator[Unit]:
    """Each unit's batches must be used up before the next unit is asked for.

    The worker that parses a batch also applies `finish` to it.
    """

    def is_small(entry: Source | Damaged) -> bool:
        return isinstance(entry, Damaged) or entry.size < _SMALL_FILE_BYTES

    for are_small, run in groupby(with_subject_files(unpacked(sources)), is_small):
        for first in run:
            entries = chain([first], islice(run, _UNIT_FILES - 1 if are_small else 0))  # noqa: B031
            unit = Unit()
            numbered = _registered(unit, entries, options, is_loaded)
            read = _read_small_files if are_small else _read_large_file
            unit.batches = _with_notices_logged(
                unit, read(unit, numbered, options, progress, finish)
            )
            yield unit


def _with_notices_logged(unit: Unit, batches: Iterator[Batch]) -> Iterator[Batch]:
    for batch in batches:
        for notice in batch.pop("notice").to_pylist() if "notice" in batch else ():
            name = unit.files[notice["file_no"]].name
            logging.getLogger("citemesh").warning("%s: %s", name, notice["text"])
        yield batch


def _registered(
    unit: Unit,
    entries: Iterable[Source | Damaged],
    options: ReadOptions,
    is_loaded: Callable[[FileRead], bool],
) -> Iterator[tuple[int, Source]]:
    for entry in entries:
        source = entry if isinstance(entry, Source) else entry.source
        file = FileRead(source.name, source.modified_at, source.is_named)
        if options.sheet and source.name.lower().endswith(_WORKBOOK_SUFFIXES):
            file.name += f"#{options.sheet.strip().lower()}"  # Each sheet may number from 1.
        if isinstance(entry, Damaged):
            file.fault = entry.fault
            unit.files.append(file)
            continue
        file.digest = source.digest() + options.suffix()
        if not is_loaded(file):
            unit.files.append(file)
            yield len(unit.files) - 1, source


def _read_large_file(
    unit: Unit,
    numbered: Iterable[tuple[int, Source]],
    options: ReadOptions,
    progress: Progress,
    finish: Finish,
) -> Iterator[Batch]:
    for file_no, source in numbered:
        with explained_damage(), source.open_raw() as raw:
            context = Context(source.file_name, options, source.may_be_prose)
            format_, chunks = _chunks(raw, context)
            unit.files[file_no].format_name = format_.name
            each = map if format_.is_columnar else _in_workers
            tasks = ([chunk] for chunk in chunks) if format_.is_columnar else _tasks(chunks)
            for batch in each(partial(_parse_chunks, format_, context, finish), tasks):
                progress(
                    source.file_name, source.share_read + source.share * raw.tell() / source.size
                )
                yield batch


def _read_small_files(
    unit: Unit,
    numbered: Iterable[tuple[int, Source]],
    options: ReadOptions,
    progress: Progress,
    finish: Finish,
) -> Iterator[Batch]:
    def size_of(entry: tuple[int, Source]) -> int:
        progress(entry[1].file_name, entry[1].share_read)
        return entry[1].size

    bundles = ([*chain(*run)] for run in _tasks(in_chunks(numbered, size_of)))
    for batch, outcomes in _in_workers(partial(_parse_files, options, finish), bundles):
        for file_no, (format_name, fault) in outcomes.items():
            unit.files[file_no].format_name, unit.files[file_no].fault = format_name, fault
        yield batch


_in_workers = partial(run_tasks, kind="python")


def _tasks[Entry](chunks: Iterator[Entry]) -> Iterator[list[Entry]]:
    lengths = chain(_FIRST_TASKS_CHUNKS, repeat(_TASK_CHUNKS))
    return takewhile(bool, (list(islice(chunks, length)) for length in lengths))


def _chunks(raw: IO[bytes], context: Context) -> tuple[Format, Iterator[Chunk]]:
    head, stream = decompressed(raw)
    format_ = detect_format(head, context)
    return format_, format_.split(stream, context)


def _items(format_: Format, chunk: Chunk, context: Context) -> Iterator[tuple[Any, ...]]:
    for item in format_.parse(chunk, context):
        if isinstance(item, Rejection) and context.options.needs_every_record:
            place = f"{item.locator}: " if item.locator else ""
            raise InputError(f"{place}{item.reason} (every record must be readable to be indexed)")
        yield cleaned(item) if isinstance(item, Record) else item


@contextlib.contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Parsing makes millions of tuples and no cycles; looking for cycles takes a fifth of it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_cycle_collection()
def _parse_chunks(format_: Format, context: Context, finish: Finish, chunks: list[Chunk]) -> Batch:
    items = (item for chunk in chunks for item in _items(format_, chunk, context))
    return finish(to_batch((0, item) for item in items))


@_without_cycle_collection()
def _parse_files(
    options: ReadOptions, finish: Finish, bundle: list[tuple[int, Source]]
) -> tuple[Batch, dict[int, tuple[str | None, str | None]]]:
    items: list[tuple[int, Any]] = []
    outcomes: dict[int, tuple[str | None, str | None]] = {}
    for file_no, source in bundle:
        context = Context(source.file_name, options, source.may_be_prose)
        try:
            with explained_damage(), source.open_raw() as raw:
                format_, chunks = _chunks(raw, context)
                parsed = [item for chunk in chunks for item in _items(format_, chunk, context)]
        except InputError as error:
            outcomes[file_no] = None, str(error)
        else:
            items += [(file_no, item) for item in parsed]
            outcomes[file_no] = format_.name, None
    return finish(to_batch(items)), outcomes
