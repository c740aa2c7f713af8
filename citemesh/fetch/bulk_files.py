"""PubMed's baseline and update files."""

import hashlib
import re
from collections.abc import Callable, Container, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from citemesh.api.warehouse import Warehouse
from citemesh.fetch.client import BadReply, Client, FetchError
from citemesh.fetch.job import FetchReport, Job, running
from citemesh.fetch.replies import new_md5
from citemesh.fetch.services import PUBMED_FILES
from citemesh.runtime.errors import InputError
from citemesh.runtime.progress import Progress, silent
from citemesh.store import articles as stored_articles

_LINK = re.compile(r'href="[^"]*?(pubmed(\d\d)n(\d{4})\.xml\.gz)"(?:.*?\s([\d.]+)([KMG])\b)?')
_NAME = re.compile(r"pubmed(\d\d)n\d{4}\.xml")
_UNITS = {"": 0, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}


class Listed(NamedTuple):
    year: int
    number: int
    name: str
    size: int
    folder: str


def fetch_pubmed_files(
    warehouse: Warehouse,
    baseline: bool = False,
    updates: bool = False,
    numbers: Container[int] | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> FetchReport:
    """Load NLM's bulk files in their order: all that are new, or those with these numbers."""
    with running(warehouse, dry_run, progress) as job:
        folders = ["baseline"] * baseline + ["updatefiles"] * updates
        listed = [file for folder in folders for file in list_files(job, folder)]
        wanted = [file for file in listed if numbers is None or file.number in numbers]
        if listed and not wanted:
            raise InputError(
                f"no file has such a number; choose from {listed[0].number} to {listed[-1].number}"
            )
        loaded = stored_articles.loaded_file_names(warehouse.path)
        _check_one_year(listed, loaded)
        due = [file for file in wanted if file.name not in loaded]
        tally = job.report.tallies["PubMed files"]
        tally.wanted, tally.held, tally.due = len(wanted), len(wanted) - len(due), len(due)
        tally.due_bytes = sum(file.size for file in due)
        for file in () if dry_run else due:
            show = partial(_show, job, file, tally.fetched, len(due))
            download_file(job.client, file, job.place("files", file.name), show)
            job.load()
            tally.fetched += 1
    return job.report


def _check_one_year(listed: list[Listed], loaded: Iterable[str]) -> None:
    """Each December's baseline numbers its files anew, and names no record deleted before it."""
    served = {file.year for file in listed}
    if len(served) > 1:
        raise FetchError(
            "NLM's baseline and updates are of different years, as it is replacing them; "
            "run this again later, or give --baseline alone"
        )
    held = max((int(found[1]) for name in loaded if (found := _NAME.match(name))), default=None)
    if served and held is not None and held not in served:
        raise InputError(
            f"the warehouse holds PubMed's files of 20{held:02d}, and NLM's are now those of "
            f"20{max(served):02d}, which do not continue them; "
            "fetch --baseline --updates into a new --warehouse"
        )


def list_files(job: Job, folder: str) -> list[Listed]:
    def read(page: bytes) -> list[Listed]:
        files = {
            name: Listed(int(year), int(number), name, int(float(size or 0) * _UNITS[unit]), folder)
            for name, year, number, size, unit in _LINK.findall(page.decode(errors="replace"))
        }
        # Just after a new baseline there are no updates yet.
        if not files and (folder == "baseline" or b"Index of" not in page):
            raise BadReply(f"its listing of {folder} names no files")
        newest = max((file.year for file in files.values()), default=0)
        return sorted(file for file in files.values() if file.year == newest)

    return job.client.ask(PUBMED_FILES, f"{folder}/", read)


def _show(job: Job, file: Listed, count_done: int, count_due: int, share: float | None) -> None:
    job.progress(f"Fetching {file.name}", (count_done + (share or 0)) / count_due)


def download_file(
    client: Client, file: Listed, destination: Path, show: Callable[[float | None], None]
) -> None:
    def read_checksum(line: bytes) -> str:
        if not (found := re.fullmatch(rb"(?:MD5\(.*\)\s*=)?\s*([0-9a-fA-F]{32})\b.*\s*", line)):
            raise BadReply(f"{file.name}.md5 holds no checksum")
        return found[1].decode().lower()

    def check(saved: Path) -> None:
        with saved.open("rb") as content:
            if hashlib.file_digest(content, new_md5).hexdigest() != checksum:
                raise BadReply(f"the checksum of {file.name} does not match")

    path = f"{file.folder}/{file.name}"
    checksum = client.ask(PUBMED_FILES, f"{path}.md5", read_checksum)
    client.download(PUBMED_FILES, path, destination, check, show)
