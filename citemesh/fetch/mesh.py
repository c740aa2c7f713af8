"""A year's MeSH: descriptors, qualifiers and supplementary concepts."""

import contextlib
import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from citemesh.api.warehouse import Warehouse
from citemesh.fetch.client import Absent, BadReply, FetchError, partial_path
from citemesh.fetch.job import FetchReport, Job, running
from citemesh.fetch.services import MESH_FILES
from citemesh.readers.markup import root_tag
from citemesh.readers.sources import decompressed, explained_damage
from citemesh.runtime.errors import InputError
from citemesh.runtime.progress import Progress, silent
from citemesh.store import articles as stored_articles

FIRST_XML_YEAR = 1999


class _File(NamedTuple):
    prefix: str
    label: str
    root: str
    typical_bytes: int
    suffixes: tuple[str, ...] = ("gz", "xml")


_DESCRIPTORS = _File("desc", "MeSH", "DescriptorRecordSet", 17_000_000)
_FURTHER = (
    _File("qual", "Qualifiers", "QualifierRecordSet", 300_000, ("xml", "gz")),
    _File("supp", "Supplementary concepts", "SupplementalRecordSet", 45_000_000),
)
TYPICAL_BYTES = sum(file.typical_bytes for file in (_DESCRIPTORS, *_FURTHER))


def fetch_mesh(
    warehouse: Warehouse,
    year: int | None = None,
    refresh: bool = False,
    dry_run: bool = False,
    progress: Progress = silent,
) -> FetchReport:
    """Load the MeSH of a year: by default this one or, until it is out, the last."""
    with running(warehouse, dry_run, progress) as job:
        get_mesh(job, year, refresh)
    return job.report


def get_mesh(job: Job, year: int | None = None, refresh: bool = False) -> None:
    this_year = datetime.date.today().year
    if year is not None and not FIRST_XML_YEAR <= year <= this_year + 1:
        raise InputError(f"there is no MeSH XML of {year}; give a year from {FIRST_XML_YEAR} on")
    editions = stored_articles.mesh_editions(job.warehouse.path)
    for edition in [year] if year else [this_year, this_year - 1]:
        if _get(job, _DESCRIPTORS, edition, is_held=edition in editions and not refresh):
            names = stored_articles.loaded_file_names(job.warehouse.path)
            for kind in _FURTHER:
                is_held = any(name.startswith(f"{kind.prefix}{edition}.") for name in names)
                if not _get(job, kind, edition, is_held and not refresh):
                    job.report.notes.append(
                        f"{MESH_FILES.name} has no {kind.label.lower()} of {edition}, "
                        "so a model will know only those that its training records name"
                    )
            return
    raise FetchError(
        f"{MESH_FILES.name} has no descriptors of {year or this_year}; give another --year, or "
        "download descYYYY.gz from NLM yourself and load it with `citemesh ingest`"
    )


def _get(job: Job, kind: _File, year: int, is_held: bool) -> bool:
    """False if NLM has no such file."""
    if not (is_held or job.is_dry_run or _download(job, kind, year)):
        return False
    tally = job.report.tallies[f"{kind.label} {year}"]
    tally.wanted, tally.held, tally.due = 1, int(is_held), int(not is_held)
    tally.due_bytes = tally.due * kind.typical_bytes
    tally.fetched = 0 if job.is_dry_run else tally.due
    job.load()
    return True


def _download(job: Job, kind: _File, year: int) -> bool:
    # The newest edition has a folder of its own; it moves to its year's when the next comes out.
    folders = ["MESH_FILES", str(year), *(["1999-2010"] if year <= 2010 else [])]
    for name in (f"{kind.prefix}{year}.{suffix}" for suffix in kind.suffixes):
        for folder in folders:
            file = job.place("mesh", name)
            # NLM revises the file in place and gives no checksum, so an old part is not trusted.
            partial_path(file).unlink(missing_ok=True)
            with contextlib.suppress(Absent):
                step = partial(job.progress, f"Fetching {name}")
                check = partial(_check, kind.root)
                job.client.download(MESH_FILES, f"{folder}/xmlmesh/{name}", file, check, step)
                return True
    return False


def _check(root: str, file: Path) -> None:
    try:
        with explained_damage(), file.open("rb") as raw:
            head, stream = decompressed(raw)
            if root_tag(head) != root:
                raise Absent  # This server answers for a missing file with a page and HTTP 200.
            tail = b""
            while block := stream.read(1 << 20):
                tail = tail[-100:] + block
    except InputError:
        raise BadReply("the file is damaged") from None
    if f"</{root}>".encode() not in tail:
        raise BadReply("the file is cut short")
