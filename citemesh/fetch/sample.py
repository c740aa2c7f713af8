"""A seeded sample of recent MEDLINE, of all subjects, with the vocabulary to go with it."""

import datetime
import math
import re
from dataclasses import dataclass, field
from functools import partial

from isal import igzip

from citemesh.api.warehouse import Warehouse
from citemesh.fetch import eutils
from citemesh.fetch.bulk_files import Listed, download_file, list_files
from citemesh.fetch.client import FetchError
from citemesh.fetch.job import FetchReport, Job, running
from citemesh.fetch.mesh import get_mesh
from citemesh.fetch.replies import new_md5
from citemesh.runtime.errors import InputError
from citemesh.runtime.progress import Progress, silent
from citemesh.runtime.tasks import run_tasks
from citemesh.store import articles as stored_articles

DEFAULT_SIZE, MIN_SIZE, MAX_SIZE = 50_000, 100, 1_000_000
USABLE_PER_FILE = 15_000  # Of a file's 30,000 records, about half have an abstract and headings.

_RECORDS_PER_FILE = 30_000
_PMID = re.compile(rb"<PMID[^>]*>\s*(\d+)")
_YEAR = re.compile(rb"<PubDate>\s*<(?:Year|MedlineDate)>\D*(\d{4})")
_END = b"</PubmedArticle>"


def _recent_years() -> range:
    this_year = datetime.date.today().year
    return range(this_year - 8, this_year)


@dataclass(frozen=True)
class Sample:
    size: int = DEFAULT_SIZE
    years: range = field(default_factory=_recent_years)
    seed: int = 0

    def __post_init__(self) -> None:
        if not MIN_SIZE <= self.size <= MAX_SIZE:
            raise InputError(f"a sample needs {MIN_SIZE} to {MAX_SIZE:,} articles; change --size")
        this_year = datetime.date.today().year
        if not self.years or self.years[0] < 1946 or self.years[-1] > this_year:
            raise InputError(f"MEDLINE covers 1946-{this_year}; give --years within that span")

    @property
    def set_name(self) -> str:
        return f"sample-{self.size}-{self.years[0]}-{self.years[-1]}-{self.seed}"

    @property
    def where(self) -> str:
        """The condition that picks the sample out of a warehouse."""
        return f"doc_id in (select doc_id from document_sets where name = '{self.set_name}')"

    @property
    def count_files(self) -> int:
        """To download, if each gives its share: enough for the size, and to span the years."""
        return max(math.ceil(self.size / USABLE_PER_FILE), min(len(self.years), self.size // 1000))

    def lot(self, thing: object) -> bytes:
        """Sorting by this shuffles alike in every version of Python."""
        return new_md5(f"{self.seed} {thing}".encode()).digest()


def fetch_sample(warehouse: Warehouse, sample: Sample, progress: Progress = silent) -> FetchReport:
    """Load current MeSH, and the sample from NLM's baseline files. It is kept as a set."""
    with running(warehouse, False, progress) as job:
        get_mesh(job)
        taken = stored_articles.set_parts(warehouse.path, sample.set_name)
        tally = job.report.tallies["PubMed records"]
        tally.wanted, tally.held = sample.size, sum(taken.values())
        files = _files(job, sample) if tally.held < sample.size else []
        waiting = [file for file in files if file.name not in taken]
        while (count_due := sample.size - tally.held - tally.fetched) and waiting:
            count = max(sample.count_files - len(taken), math.ceil(count_due / USABLE_PER_FILE))
            some, waiting = waiting[:count], waiting[count:]
            # One file is loaded while the next two come.
            usable = run_tasks(partial(_usable, job, sample), some, 2, kind="network", ahead=1)
            for number, (file, records) in enumerate(zip(some, usable, strict=True)):
                progress("Fetching PubMed files", (tally.held + tally.fetched) / sample.size)
                chosen = sorted(records, key=sample.lot)[
                    : math.ceil(count_due / (len(some) - number))
                ]
                _keep(job, sample, file, {pmid: records[pmid] for pmid in sorted(chosen)})
                taken[file.name] = len(chosen)
                tally.fetched += len(chosen)
                count_due -= len(chosen)
        if count_due:
            raise FetchError(
                f"NLM's baseline has only {sample.size - count_due:,} indexed abstracts of these "
                "years; lower --size or widen --years"
            )
    return job.report


def _files(job: Job, sample: Sample) -> list[Listed]:
    """Those of the sample's years, in an order of which any first few are spread evenly.

    The baseline is in the order of entry, so PubMed's counts tell where a year begins.
    """
    listed = list_files(job, "baseline")

    def count_files_before(year: int) -> float:
        days = (datetime.date(1700, 1, 1), datetime.date(year - 1, 12, 31))
        return eutils.search_page(job.client, "pubmed", "all[sb]", days).total / _RECORDS_PER_FILE

    first = min(int(count_files_before(sample.years[0])), len(listed) - 1)
    files = listed[first : max(math.ceil(count_files_before(sample.years[-1] + 1)), first + 1)]
    start, golden = sample.lot("start")[0] / 256, (math.sqrt(5) - 1) / 2
    places = (int((start + step * golden) % 1 * len(files)) for step in range(4 * len(files)))
    return [files[place] for place in dict.fromkeys([*places, *range(len(files))])]


def _usable(job: Job, sample: Sample, file: Listed) -> dict[int, bytes]:
    """By PMID, a file's records of the sample's years that have an abstract and headings."""
    path = job.place("sample", f".{file.name}")  # Hidden, or a rerun would load it whole.
    download_file(job.client, file, path, lambda share: None)
    pieces = igzip.decompress(path.read_bytes()).split(_END)
    path.unlink()
    return {
        int(pmid[1]): record[record.index(b"<PubmedArticle>") :] + _END
        for record in pieces
        if b"<MeshHeadingList" in record
        and b"<Abstract>" in record
        and (pmid := _PMID.search(record))
        and (year := _YEAR.search(record))
        and int(year[1]) in sample.years
    }


def _keep(job: Job, sample: Sample, file: Listed, records: dict[int, bytes]) -> None:
    if records:
        xml = b"\n".join([b"<PubmedArticleSet>", *records.values(), b"</PubmedArticleSet>"])
        job.keep("sample", f"{new_md5(xml).hexdigest()[:16]}.xml", xml)
        job.load()
        members = [*map(stored_articles.Article, records)]
        stored_articles.freeze_set(job.warehouse.path, sample.set_name, file.name, members)
