"""JATS from PMC's open-data bucket, which holds one folder for each version of an article."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from citemesh.api.warehouse import Warehouse
from citemesh.fetch.choice import Choice, choose
from citemesh.fetch.client import BadReply, Client, FetchError
from citemesh.fetch.job import FAILURES_IN_A_ROW, FetchReport, Job, running
from citemesh.fetch.records import follow_links, get_records
from citemesh.fetch.replies import json_reply, new_md5, xml_reply
from citemesh.fetch.services import PMC_BUCKET
from citemesh.readers.markup import root_tag
from citemesh.runtime.progress import Progress, silent
from citemesh.store import articles as stored_articles
from citemesh.store.articles import Article

_THREADS = 8


class _Version(NamedTuple):
    folder: str
    md5: str | None
    licence: str
    is_manuscript: bool


class _FullText(NamedTuple):
    name: str
    xml: bytes
    licence: str


def fetch_pmc(
    warehouse: Warehouse, choice: Choice, dry_run: bool = False, progress: Progress = silent
) -> FetchReport:
    """Load the full text of those chosen articles that are open, and their PubMed records."""
    with running(warehouse, dry_run, progress) as job:
        articles = choose(job, choice, in_pmc=True)
        pmids = get_records(job, articles)
        get_full_texts(job, articles, pmids, "pmc")
    return job.report


def get_full_texts(
    job: Job, articles: Sequence[Article], pmids: Iterable[int], purpose: str
) -> None:
    tally = job.report.tallies["Full texts"]
    path = job.warehouse.path
    located = stored_articles.locate(path, [*articles, *map(Article, pmids)])
    # An older record does not know that its article has since entered PMC.
    unplaced = sorted({entry.pmid for entry in located if entry.pmid and not entry.pmcid})
    linked = follow_links(job, "Looking for articles in PMC", "pubmed_pmc", unplaced)
    pmcids = {entry.pmcid for entry in located if entry.pmcid}
    pmcids |= {f"PMC{min(numbers)}" for numbers in linked.values() if numbers}
    placed = stored_articles.locate(path, [Article(pmcid=pmcid) for pmcid in sorted(pmcids)])
    due = [entry.pmcid for entry in placed if entry.pmcid and not entry.has_jats]
    tally.wanted += len(pmcids)
    tally.held += len(pmcids) - len(due)
    tally.due += len(due)
    if outside := sum(not numbers for numbers in linked.values()):
        job.report.notes.append(f"Not in PMC: {outside:,} of the articles")
    if job.is_dry_run:
        return

    def attempt(batch: Sequence[str]) -> _FullText | FetchError | None:
        try:
            return _download(job.client, batch[0])
        except FetchError as error:
            return error

    licences: Counter[str] = Counter()
    failures_in_a_row = 0
    outcomes = job.in_batches("Fetching full texts", attempt, due, 1, _THREADS)
    for pmcid, outcome in zip(due, outcomes, strict=True):
        failures_in_a_row = failures_in_a_row + 1 if isinstance(outcome, FetchError) else 0
        if isinstance(outcome, FetchError):
            if failures_in_a_row == FAILURES_IN_A_ROW:
                raise outcome
            job.report.faults.append(f"{pmcid}: {outcome}")
        elif outcome:
            job.keep(purpose, outcome.name, outcome.xml)
            licences[outcome.licence] += 1
            tally.fetched += 1
        else:
            tally.unavailable.append(pmcid)
    job.load()
    if licences:
        counts = ", ".join(f"{count:,} {licence}" for licence, count in licences.most_common())
        job.report.notes.append(f"Licences of the full texts: {counts}")


def _download(client: Client, pmcid: str) -> _FullText | None:
    """The newest published version, else the newest manuscript. None if neither is open."""

    def versions(body: bytes) -> list[int]:
        prefixes = xml_reply(body, "ListBucketResult").iterfind("{*}CommonPrefixes/{*}Prefix")
        matches = (re.fullmatch(rf"{pmcid}\.(\d+)/", prefix.text or "") for prefix in prefixes)
        return [int(match[1]) for match in matches if match]

    # Without the dot, PMC12 would list PMC123 too.
    listing = {"list-type": 2, "prefix": f"{pmcid}.", "delimiter": "/"}
    if not (found := client.ask(PMC_BUCKET, "", versions, listing)):
        return None
    described = [_describe(client, f"{pmcid}.{number}") for number in sorted(found, reverse=True)]
    folder, md5, licence, _ = min(described, key=lambda version: version.is_manuscript)

    def checked(xml: bytes) -> bytes:
        if md5 and new_md5(xml).hexdigest() != md5:
            raise BadReply("the checksum does not match")
        if root_tag(xml) not in ("article", "pmc-articleset"):
            raise BadReply("the reply is not an article")
        return xml

    # The address is made here, so that no reply can send citemesh to another host.
    xml = client.ask(PMC_BUCKET, f"{folder}/{folder}.xml", checked)
    return _FullText(f"{folder}.xml", xml, licence)


def _describe(client: Client, folder: str) -> _Version:
    def extract(reply: Any) -> _Version:
        md5 = re.search(r"md5=([0-9a-f]{32})", reply["xml_url"].lower())
        licence = str(reply.get("license_code") or "unstated")
        is_manuscript = str(reply.get("is_manuscript")).lower() in ("true", "yes")
        return _Version(folder, md5[1] if md5 else None, licence, is_manuscript)

    return client.ask(PMC_BUCKET, f"{folder}/{folder}.json", json_reply(extract))
