"""A seeded sample of recent MEDLINE, of all subjects, with the vocabulary to go with it."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field

from citemesh.api.warehouse import Warehouse
from citemesh.fetch import eutils
from citemesh.fetch.choice import frozen
from citemesh.fetch.client import FetchError
from citemesh.fetch.job import FetchReport, Job, running
from citemesh.fetch.mesh import get_mesh
from citemesh.fetch.records import get_records
from citemesh.fetch.replies import batches, new_md5
from citemesh.runtime.errors import InputError
from citemesh.runtime.progress import Progress, silent
from citemesh.store.articles import Article

DEFAULT_SIZE, MIN_SIZE, MAX_SIZE = 50_000, 100, 1_000_000
COUNT_DAYS = 100  # Journals deliver an issue at a time, so a few days would hold few subjects.
_QUERY = "medline[sb] AND hasabstract"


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

    def lot(self, thing: object) -> bytes:
        """Sorting by this shuffles alike in every version of Python."""
        return new_md5(f"{self.seed} {thing}".encode()).digest()


def fetch_sample(warehouse: Warehouse, sample: Sample, progress: Progress = silent) -> FetchReport:
    """Load current MeSH and the sample, which is frozen as a set before its records come."""
    with running(warehouse, False, progress) as job:
        get_mesh(job)
        get_records(job, frozen(job, sample.set_name, "setup", lambda: _draw(job, sample)))
    return job.report


def _draw(job: Job, sample: Sample) -> list[Article]:
    """List all that entered PubMed on some random days, and draw from those."""
    first = datetime.date(sample.years[0], 1, 1)
    last = min(datetime.date(sample.years[-1], 12, 31), datetime.date.today())
    days = [first + datetime.timedelta(offset) for offset in range((last - first).days + 1)]

    def entered_on(day: Sequence[datetime.date]) -> set[int]:
        return eutils.search_page(job.client, "pubmed", _QUERY, (day[0], day[0])).ids

    pool: set[int] = set()
    for some_days in batches(sorted(days, key=sample.lot), COUNT_DAYS):
        pool.update(*job.in_batches("Drawing a sample", entered_on, some_days, 1))
        if len(pool) >= sample.size:
            return [Article(pmid) for pmid in sorted(sorted(pool, key=sample.lot)[: sample.size])]
    raise FetchError(
        f"PubMed lists only {len(pool):,} indexed abstracts in these years; "
        "lower --size or widen --years"
    )
