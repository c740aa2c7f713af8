"""One step along the citation graph, backwards or forwards."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from citemesh.api.warehouse import Warehouse
from citemesh.fetch.choice import Choice, choose
from citemesh.fetch.client import FetchError
from citemesh.fetch.full_text import get_full_texts
from citemesh.fetch.job import Citers, FetchReport, Job, running
from citemesh.fetch.records import follow_links, get_records
from citemesh.fetch.replies import json_reply, new_md5
from citemesh.fetch.services import ICITE
from citemesh.runtime.progress import Progress, silent
from citemesh.store import articles as stored_articles
from citemesh.store.articles import Article

_ICITE_IDS_PER_REQUEST = 200
_PUBMED_LINKS = {"cited_by": "pubmed_pubmed_citedin", "references": "pubmed_pubmed_refs"}


def fetch_cited(
    warehouse: Warehouse, choice: Choice, dry_run: bool = False, progress: Progress = silent
) -> FetchReport:
    """Load the PubMed records of the papers that the chosen articles cite."""
    with running(warehouse, dry_run, progress) as job:
        seeds = choose(job, choice, is_hop=True)
        pmids = get_records(job, seeds, label="Chosen papers")
        doc_ids = pmids | _doc_ids(job, seeds)
        references = stored_articles.references(warehouse.path, doc_ids)
        unlisted = sorted(pmids - {citing_id for citing_id, _ in references})
        linked = _neighbours(job, "references", unlisted)
        cited = {article for _, article in references}
        cited |= {Article(pmid) for targets in linked.values() for pmid in targets}
        get_records(job, sorted(cited, key=str), "cited", "Cited papers")
    return job.report


def fetch_citing(
    warehouse: Warehouse,
    choice: Choice,
    full_text: bool = True,
    dry_run: bool = False,
    progress: Progress = silent,
) -> FetchReport:
    """Load the records of all papers that cite the chosen ones, and the open ones' full text."""
    with running(warehouse, dry_run, progress) as job:
        seeds = choose(job, choice, is_hop=True)
        pmids = get_records(job, seeds, label="Chosen papers")
        doc_ids = pmids | _doc_ids(job, seeds)
        citers = _neighbours(job, "cited_by", sorted(pmids))
        known = stored_articles.citers(warehouse.path, doc_ids)
        _keep_pairs(
            job, {(cited, citing) for cited in citers for citing in citers[cited]} - {*known}
        )
        for cited_id, citing_id in known:
            citers[cited_id].add(citing_id)
        citing_ids = sorted(set[int]().union(*citers.values()))
        # A document's id is its PMID if it has one, and negative if not.
        citing = [Article(id_) if id_ > 0 else Article(doc_id=id_) for id_ in citing_ids]
        numbered = [article for article in citing if article.pmid]
        get_records(job, numbered, "citing", "Citing papers")
        if full_text:
            get_full_texts(job, numbered, (), "citing")
        held = dict(zip(citing_ids, stored_articles.locate(warehouse.path, citing), strict=True))
        job.report.citers = [
            Citers(
                doc_id,
                known=len(citers[doc_id]),
                records=sum(held[id_].doc_id is not None for id_ in citers[doc_id]),
                full_texts=sum(held[id_].has_body for id_ in citers[doc_id]),
            )
            for doc_id in sorted(doc_ids)
        ]
    return job.report


def _doc_ids(job: Job, articles: Sequence[Article]) -> set[int]:
    return {
        entry.doc_id
        for entry in stored_articles.locate(job.warehouse.path, articles)
        if entry.doc_id
    }


def _keep_pairs(job: Job, pairs: set[tuple[int, int]]) -> None:
    """Many citers' records list no references, so only `citation_pairs` would show the link."""
    if pairs and not job.is_dry_run:
        lines = "".join(f"{citing},{cited}\n" for cited, citing in sorted(pairs)).encode()
        job.keep("citing", f"{new_md5(lines).hexdigest()[:16]}.csv", b"citing,referenced\n" + lines)


def _neighbours(job: Job, direction: str, pmids: Sequence[int]) -> defaultdict[int, set[int]]:
    """Neither PubMed nor iCite knows every citation, so both are asked."""
    step = "Asking for citations"
    found = defaultdict(set, follow_links(job, step, _PUBMED_LINKS[direction], pmids))

    def extract(reply: Any) -> dict[int, set[int]]:
        # iCite leaves out a field that is empty.
        return {int(row["pmid"]): set(map(int, row.get(direction) or ())) for row in reply["data"]}

    def ask_icite(batch: Sequence[int]) -> dict[int, set[int]]:
        query = {"pmids": ",".join(map(str, batch)), "fl": f"pmid,{direction}"}
        return job.client.ask(ICITE, "pubs", json_reply(extract), query)

    try:
        for batch in job.in_batches(step, ask_icite, pmids, _ICITE_IDS_PER_REQUEST):
            for pmid in batch.keys() & found.keys():
                found[pmid] |= batch[pmid]
    except FetchError as error:
        job.report.faults.append(f"citations that only iCite knows are missing: {error}")
    return found
