"""Loading files into the warehouse, each whole or not at all."""

from collections import Counter
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from citemesh.errors import InputError
from citemesh.locations import StrPath
from citemesh.parallel import count_cores, workers_ready
from citemesh.progress import Progress, silent
from citemesh.readers.format import CHUNK_BYTES, ReadOptions
from citemesh.readers.sources import find_sources
from citemesh.readers.units import FileRead, Unit, read_units
from citemesh.store.database import Database
from citemesh.store.loading import load_unit
from citemesh.store.tokenising import check_text_where, tokenised


@dataclass
class IngestReport:
    count_files: int = 0
    count_unchanged_files: int = 0
    counts: Counter[str] = field(default_factory=Counter)  # Of items read: record, deletion, ...
    failures: list[str] = field(default_factory=list)  # Named files that did not load.
    rejections: list[str] = field(default_factory=list)  # Also kept in the table `rejections`.
    unresolved_headings: list[str] = field(default_factory=list)


def workers_for(paths: Iterable[StrPath]) -> AbstractContextManager[None]:
    """For a large input, the parsing workers start while the warehouse opens."""
    is_large = any(
        path.is_dir() or (path.is_file() and path.stat().st_size > CHUNK_BYTES)
        for path in map(Path, paths)
    )
    return workers_ready() if is_large and count_cores() > 1 else nullcontext()


def ingest(
    database: Database,
    paths: Iterable[StrPath],
    options: ReadOptions | None = None,
    progress: Progress = silent,
    text_where: str | None = None,
) -> IngestReport:
    if text_where is not None:
        check_text_where(text_where)
    options = options or ReadOptions()
    report = IngestReport()
    latest_digests = (
        "select arg_max(digest, load_id) from loads where format is not null group by path"
    )
    loaded = {digest for (digest,) in database.rows(latest_digests)}
    paths_read: list[str] = []

    def is_loaded(file: FileRead) -> bool:
        paths_read.append(file.name)
        whole = file.digest  # A load without a condition has all that one with it would add.
        if text_where is not None:
            file.digest += f" where {text_where}"
        is_unchanged = whole in loaded or file.digest in loaded
        report.count_unchanged_files += is_unchanged
        return is_unchanged

    tokenise = partial(tokenised, text_where=text_where)
    for unit in read_units(find_sources(paths), options, progress, is_loaded, tokenise):
        try:
            with database.transaction():
                counts = load_unit(database, unit)
        except InputError as error:
            unit.files[0].fault, unit.files[0].format_name = str(error), None
            with database.transaction():
                counts = load_unit(database, Unit(unit.files))
        report.counts += counts
        report.count_files += sum(not file.fault for file in unit.files)
        paths_read += [file.name for file in unit.files if file.fault]
        report.failures += [
            f"{file.name}: {file.fault}" for file in unit.files if file.fault and file.is_named
        ]
    rejected = """
        select concat_ws(': ', path, locator, reason) from rejections
        where path in (select unnest(?::varchar[])) order by load_id, locator
    """
    report.rejections = [line for (line,) in database.rows(rejected, [paths_read])]
    if database.value("select exists (from heading_names where descriptor_ui is null)"):
        unresolved = "select name from unresolved_headings order by count_documents desc, name"
        report.unresolved_headings = [name for (name,) in database.rows(unresolved)]
    return report
