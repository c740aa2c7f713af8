"""Loading files into the warehouse, each whole or not at all."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from citemesh.readers.ahead import read_ahead
from citemesh.readers.format import ReadOptions
from citemesh.readers.sources import find_sources
from citemesh.readers.units import FileRead, Unit, read_units
from citemesh.runtime.errors import InputError
from citemesh.runtime.locations import StrPath
from citemesh.runtime.progress import Progress, silent
from citemesh.runtime.tasks import keeping_workers
from citemesh.store import sql_files, warehouse_file
from citemesh.store.database import Database
from citemesh.store.loading import (
    READER_VERSION,
    load_unit,
    settle_absent_records,
    store_statistics,
)
from citemesh.store.tokenising import check_text_where, tokenised


@dataclass
class IngestReport:
    count_files: int = 0
    count_unchanged_files: int = 0
    count_absent_records: int = 0  # That their file no longer holds. Only `prune` removes them.
    counts: Counter[str] = field(default_factory=Counter)  # Of items read: record, deletion, ...
    failures: list[str] = field(default_factory=list)  # Named files that did not load.
    rejections: list[str] = field(default_factory=list)  # Also kept in the table `rejections`.
    clashes: list[str] = field(default_factory=list)  # As in the view `clashes`. Nothing is lost.
    unresolved_headings: list[str] = field(default_factory=list)
    vocabularies: list[str] = field(default_factory=list)  # Those in these files, other than MeSH.


def ingest_into(
    path: Path,
    paths: Iterable[StrPath],
    options: ReadOptions | None = None,
    progress: Progress = silent,
    text_where: str | None = None,
    prune: bool = False,
    recount: bool = False,
) -> IngestReport:
    """As `ingest`, into the warehouse at `path`, whose stored statistics it keeps up."""
    with ExitStack() as stack:
        if path.exists():
            database = stack.enter_context(warehouse_file.writing(path))
            report = ingest(database, paths, options, progress, text_where, prune)
        else:  # No file can be loaded already, so parsing need not wait while it is made.
            history = _History(text_where)
            with _reading(paths, options, progress, history) as units:
                database = stack.enter_context(warehouse_file.writing(path))
                report = _load(database, units, history)
        store_statistics(database, progress, only_if_due=not recount)
    return report


def ingest(
    database: Database,
    paths: Iterable[StrPath],
    options: ReadOptions | None = None,
    progress: Progress = silent,
    text_where: str | None = None,
    prune: bool = False,
) -> IngestReport:
    history = _History(text_where)
    for path, digest, reader_version in database.rows(sql_files.script("load/latest_loads")):
        if reader_version >= READER_VERSION:
            history.loaded_digests.add(digest)
        else:
            history.outdated_paths.setdefault(digest, []).append(path)
    with _reading(paths, options, progress, history) as units:
        report = _load(database, units, history)
    whole = sorted({*history.paths_read} - history.paths_failed)
    report.count_absent_records = settle_absent_records(database, whole, prune)
    return report


@dataclass
class _History:
    """Which files need no loading, and which were met."""

    text_where: str | None
    loaded_digests: set[str] = field(default_factory=set)
    outdated_paths: dict[str, list[str]] = field(default_factory=dict)  # By digest.
    paths_read: list[str] = field(default_factory=list)
    paths_failed: set[str] = field(default_factory=set)
    count_unchanged: int = 0

    def is_loaded(self, file: FileRead) -> bool:
        whole = file.digest  # A load without a condition has all that one with it would add.
        if self.text_where is not None:
            file.digest += f" where {self.text_where}"
        is_unchanged = not self.loaded_digests.isdisjoint([whole, file.digest])
        self.count_unchanged += is_unchanged
        former_paths = self.outdated_paths.get(whole) or self.outdated_paths.get(file.digest)
        if former_paths and not is_unchanged and file.name not in former_paths:
            file.name = former_paths[0]  # It has moved. Its records are keyed by the former path.
        self.paths_read.append(file.name)
        return is_unchanged


@contextmanager
def _reading(
    paths: Iterable[StrPath], options: ReadOptions | None, progress: Progress, history: _History
) -> Iterator[Iterator[Unit]]:
    if history.text_where is not None:
        check_text_where(history.text_where)
    tokenise = partial(tokenised, text_where=history.text_where)
    sources, options = find_sources(paths), options or ReadOptions()
    units = read_units(sources, options, progress, history.is_loaded, tokenise)
    with keeping_workers(), read_ahead(units) as ready:
        yield ready


def _load(database: Database, units: Iterable[Unit], history: _History) -> IngestReport:
    report = IngestReport()
    for unit in units:
        try:
            with database.transaction():
                counts = load_unit(database, unit)
        except InputError as error:
            unit.files[0].fault, unit.files[0].format_name = str(error), None
            with database.transaction():
                counts = load_unit(database, Unit(unit.files))
        report.counts += counts
        report.count_files += sum(not file.fault for file in unit.files)
        history.paths_failed.update(file.name for file in unit.files if file.fault)
        report.failures += [
            f"{file.name}: {file.fault}" for file in unit.files if file.fault and file.is_named
        ]
    report.count_unchanged_files = history.count_unchanged
    rejected = """
        select concat_ws(': ', path, locator, reason) from rejections
        where path in (select unnest(?::varchar[])) order by load_id, locator
    """
    paths_met = [*history.paths_read, *history.paths_failed]
    report.rejections = [line for (line,) in database.rows(rejected, [paths_met])]
    if database.value("select exists (from record_clashes)"):
        clashes = database.rows(sql_files.script("load/describe_clashes"), [paths_met])
        report.clashes = [line for (line,) in clashes]
    met = database.rows(sql_files.script("load/describe_vocabularies"), [paths_met])
    report.vocabularies = [name for (name,) in met]
    if database.value("select exists (from heading_names where descriptor_ui is null)"):
        unresolved = "select name from unresolved_headings order by count_documents desc, name"
        report.unresolved_headings = [name for (name,) in database.rows(unresolved)]
    return report
