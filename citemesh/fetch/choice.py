"""Which articles a fetch starts from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from citemesh.fetch import eutils
from citemesh.fetch.job import Job
from citemesh.runtime.errors import InputError
from citemesh.runtime.locations import StrPath
from citemesh.store import articles as stored_articles
from citemesh.store.articles import Article
from citemesh.store.id_lists import parse_ids, read_ids

_OPEN_IN_PMC = "(open_access[Filter] OR author_manuscript[Filter])"


@dataclass(frozen=True)
class Choice:
    """One of `ids`, `file`, `query` and `where`. With `set_name`, the first run freezes it."""

    ids: Sequence[str | int] | str | int = ()
    file: StrPath | None = None
    query: str | None = None
    where: str | None = None
    set_name: str | None = None

    def __post_init__(self) -> None:
        count_given = sum(map(bool, (self.ids, self.file, self.query, self.where)))
        if count_given > 1 or not (count_given or self.set_name):
            raise InputError(
                "say which articles: give one of ids, --file, --query and --where, or a --set"
            )


def choose(job: Job, choice: Choice, in_pmc: bool = False, is_hop: bool = False) -> list[Article]:
    """A hop follows citations, so its `where` leaves out what earlier hops brought."""
    if query := choice.query:
        return frozen(job, choice.set_name, f"--query {query}", lambda: _search(job, query, in_pmc))
    if where := choice.where:
        return frozen(job, choice.set_name, f"--where {where}", lambda: _match(job, where, is_hop))
    if not (choice.ids or choice.file):
        return frozen(job, choice.set_name, None, list)
    ids = [choice.ids] if isinstance(choice.ids, str | int) else choice.ids
    listed = [*dict.fromkeys(read_ids(Path(choice.file)) if choice.file else parse_ids(ids))]
    if not listed:
        raise InputError(f"{choice.file or 'the list'} holds no ids; give PMIDs, PMCIDs or DOIs")
    articles = frozen(job, choice.set_name, "a list of ids", lambda: listed)
    if set(articles) != set(listed):
        raise InputError(f"the set {choice.set_name!r} holds other ids; choose another name")
    return articles


def frozen(
    job: Job, name: str | None, chosen_by: str | None, find: Callable[[], list[Article]]
) -> list[Article]:
    """The members of a named set, found and stored if this is its first use."""
    if not name:
        return find()
    sets = stored_articles.set_origins(job.warehouse.path)
    if name in sets:
        if chosen_by not in (None, sets[name]):
            raise InputError(
                f"the set {name!r} was frozen from {sets[name]}; give --set alone to use it, "
                "or choose another name"
            )
        return stored_articles.set_members(job.warehouse.path, name)
    if chosen_by is None:
        raise InputError(
            f"there is no set {name!r} (there are: {', '.join(sets) or 'none'}); "
            "add ids, --file, --query or --where to make it"
        )
    count_faults = len(job.report.faults)
    articles = find()
    if articles and not job.is_dry_run and len(job.report.faults) == count_faults:
        stored_articles.freeze_set(job.warehouse.path, name, chosen_by, articles)
        job.report.notes.append(f"The set {name!r} now holds these {len(articles):,} articles")
    return articles


def _search(job: Job, query: str, in_pmc: bool) -> list[Article]:
    database, term = ("pmc", f"({query}) AND {_OPEN_IN_PMC}") if in_pmc else ("pubmed", query)
    hits = eutils.search(job.client, database, term, job.progress)
    if hits.ignored:
        job.report.notes.append(f"The search did not know: {'; '.join(hits.ignored)}")
    if len(hits.ids) < hits.total:
        job.report.faults.append(
            f"only {len(hits.ids):,} of {hits.total:,} hits could be listed, as a search reaches "
            f"{eutils.SEARCH_CAP:,} of one day; split the query into narrower ones"
        )
    return [Article(pmcid=f"PMC{id_}") if in_pmc else Article(id_) for id_ in sorted(hits.ids)]


def _match(job: Job, where: str, is_hop: bool) -> list[Article]:
    matching = stored_articles.matching(job.warehouse.path, where)
    kept = [article for article, came_by_hop in matching if not (is_hop and came_by_hop)]
    if len(kept) < len(matching):
        job.report.notes.append(
            f"Left out {len(matching) - len(kept):,} matching documents that `fetch cited` or "
            "`fetch citing` brought; to go on from them, freeze them with `fetch pubmed --set`"
        )
    return kept
