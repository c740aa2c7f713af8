"""One run of a fetch: its client, its folder of downloads and its report.

Downloads wait in a folder beside the warehouse, and are deleted once loaded. The warehouse is open
only while it is read or loaded, never while the network is waited for.
"""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from isal import igzip

from citemesh.api.warehouse import Warehouse
from citemesh.fetch.client import Client, FetchError, partial_path
from citemesh.fetch.replies import batches
from citemesh.runtime.errors import WarehouseError
from citemesh.runtime.progress import Progress
from citemesh.runtime.tasks import keeping_workers, run_tasks
from citemesh.store import articles as stored_articles

LOAD_AFTER_BYTES = 64 << 20
FAILURES_IN_A_ROW = 8  # So many mean that the service is down, not that an article is broken.


@dataclass
class Tally:
    wanted: int = 0
    held: int = 0  # In the warehouse before this run.
    due: int = 0  # What a dry run would ask for.
    due_bytes: int = 0  # Zero if unknown.
    fetched: int = 0
    unavailable: list[str] = field(default_factory=list)


class Citers(NamedTuple):
    doc_id: int  # The PMID, if there is one.
    known: int
    records: int  # Of the known ones, those in the warehouse.
    full_texts: int  # And those whose body can be read.


@dataclass
class FetchReport:
    is_dry_run: bool = False
    tallies: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    citers: list[Citers] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # Why the fetch is incomplete, if it is.


@dataclass
class Job:
    warehouse: Warehouse
    client: Client
    progress: Progress
    report: FetchReport
    _waiting_bytes: int = 0

    @property
    def is_dry_run(self) -> bool:
        return self.report.is_dry_run

    @property
    def downloads(self) -> Path:
        path = self.warehouse.path.resolve()
        return path.with_name(f"{path.name}.downloads")

    def place(self, purpose: str, name: str) -> Path:
        """Where a download goes. `loads.path` keeps the purpose for which it came."""
        (self.downloads / purpose).mkdir(exist_ok=True)
        return self.downloads / purpose / name

    def keep(self, purpose: str, name: str, content: bytes) -> None:
        file = self.place(purpose, f"{name}.gz")
        self._waiting_bytes += partial_path(file).write_bytes(igzip.compress(content, 1, mtime=0))
        partial_path(file).replace(file)
        if self._waiting_bytes >= LOAD_AFTER_BYTES:
            self.load()

    def load(self) -> None:
        """Load what is waiting. A file that fails goes too, so that a rerun fetches it anew."""
        files = sorted(self.downloads.glob("*/[!.]*"))
        if files and not self.is_dry_run:
            loaded = self.warehouse.ingest(
                sorted({file.parent for file in files}),
                progress=lambda step, share_done=None: self.progress("Loading", share_done),
            )
            self.report.faults += [*loaded.failures, *loaded.rejections]
            for file in files:
                file.unlink()
        self._waiting_bytes = 0

    def in_batches[Item, Result](
        self,
        step: str,
        work: Callable[[Sequence[Item]], Result],
        items: Sequence[Item],
        size: int,
        count_threads: int = 3,
    ) -> Iterator[Result]:
        """Keep a few requests under way at once, so that the rate limit sets the pace."""
        results = run_tasks(work, batches(items, size), count_threads, kind="network")
        for number, result in enumerate(results, 1):
            self.progress(step, min(number * size / len(items), 1))
            yield result


@contextlib.contextmanager
def running(warehouse: Warehouse, dry_run: bool, progress: Progress) -> Iterator[Job]:
    with contextlib.closing(Client()) as client, keeping_workers(), contextlib.ExitStack() as stack:
        job = Job(warehouse, client, progress, FetchReport(dry_run))
        if not dry_run:
            stored_articles.check_usable(warehouse.path)
            job.downloads.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(job.downloads / ".lock", timeout=0))
            except Timeout:
                raise WarehouseError(
                    f"another fetch into {warehouse.path} is running; let it finish first"
                ) from None
        job.load()  # What an interrupted run left.
        try:
            yield job
        except FetchError:
            job.load()
            raise
        job.load()
