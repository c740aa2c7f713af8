"""PubMed records of chosen articles."""

from collections.abc import Sequence
from functools import partial

from citemesh.api.warehouse import Warehouse
from citemesh.fetch import eutils
from citemesh.fetch.choice import Choice, choose
from citemesh.fetch.client import ATTEMPTS, Client, KeepsFailing
from citemesh.fetch.job import FAILURES_IN_A_ROW, FetchReport, Job, running
from citemesh.fetch.replies import batches, new_md5
from citemesh.runtime.progress import Progress, silent
from citemesh.store import articles as stored_articles
from citemesh.store.articles import Article

_ATTEMPTS_AFTER_SPLIT = 2  # The whole batch has waited out a short outage already.


def fetch_pubmed(
    warehouse: Warehouse,
    choice: Choice,
    refresh: bool = False,
    dry_run: bool = False,
    progress: Progress = silent,
) -> FetchReport:
    """Load the PubMed records of the chosen articles. With `refresh`, also those already here."""
    with running(warehouse, dry_run, progress) as job:
        get_records(job, choose(job, choice), refresh=refresh)
    return job.report


def get_records(
    job: Job,
    articles: Sequence[Article],
    purpose: str = "pubmed",
    label: str = "PubMed records",
    refresh: bool = False,
) -> set[int]:
    """Returns the articles' PMIDs, as far as they have any."""
    path, tally = job.warehouse.path, job.report.tallies[label]
    located = stored_articles.locate(path, articles)
    pmids = {entry.pmid for entry in located if entry.pmid}
    pmids |= _resolve(job, [entry.article for entry in located if not entry.pmid])
    numbered = stored_articles.locate(path, [Article(pmid) for pmid in sorted(pmids)])
    due = [entry.pmid for entry in numbered if entry.pmid and (refresh or not entry.has_medline)]
    tally.wanted += len({entry.pmid or entry.article for entry in located})
    tally.held += len(pmids) - len(due)
    tally.due += len(due)
    if job.is_dry_run:
        return pmids
    download = partial(_download, job.client)
    failed: set[int] = set()
    for replies, failures in job.in_batches(
        f"Fetching {label}", download, due, eutils.RECORDS_PER_REQUEST
    ):
        for xml, count in replies:
            if count:
                job.keep(purpose, f"{new_md5(xml).hexdigest()[:16]}.xml", xml)
            tally.fetched += count
        job.report.faults += [f"PMID {pmid}: {error}" for pmid, error in failures.items()]
        failed.update(failures)
    job.load()
    absent = (entry for entry in stored_articles.locate(path, articles) if not entry.has_medline)
    tally.unavailable += dict.fromkeys(
        entry.article.name for entry in absent if entry.pmid not in failed
    )
    return pmids


def follow_links(job: Job, step: str, name: str, ids: Sequence[int]) -> dict[int, set[int]]:
    follow = partial(eutils.links, job.client, name)
    found = job.in_batches(step, follow, ids, eutils.IDS_PER_REQUEST)
    return {source: targets for batch in found for source, targets in batch.items()}


def _download(
    client: Client, pmids: Sequence[int]
) -> tuple[list[tuple[bytes, int]], dict[int, KeepsFailing]]:
    """The replies, and the PMIDs that failed alone. One record can fail its batch, so halve it."""
    replies, failures, failures_in_a_row = [], {}, 0
    waiting = [pmids]
    while waiting:
        batch = waiting.pop(0)
        try:
            attempts = ATTEMPTS if batch is pmids else _ATTEMPTS_AFTER_SPLIT
            replies.append(eutils.records(client, batch, attempts))
            failures_in_a_row = 0
        except KeepsFailing as error:
            if len(batch) > 1:
                waiting[:0] = batches(batch, (len(batch) + 1) // 2)
                continue
            failures[batch[0]] = error
            failures_in_a_row += 1
            if failures_in_a_row == FAILURES_IN_A_ROW:
                raise
    return replies, failures


def _resolve(job: Job, articles: Sequence[Article]) -> set[int]:
    numbers = sorted({int(article.pmcid[3:]) for article in articles if article.pmcid})
    dois = sorted({article.doi for article in articles if article.doi and not article.pmcid})
    look_up = partial(eutils.pmids_of_dois, job.client)
    return set().union(
        *follow_links(job, "Looking up PMCIDs", "pmc_pubmed", numbers).values(),
        *job.in_batches("Looking up DOIs", look_up, dois, eutils.IDS_PER_REQUEST),
    )
