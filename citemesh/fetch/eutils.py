"""NCBI's E-utilities: searching, linking and fetching records."""

import datetime
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from citemesh.fetch.client import ATTEMPTS, BadReply, Client, NoKnownIds
from citemesh.fetch.replies import json_reply, xml_reply
from citemesh.fetch.services import EUTILS, EUTILS_WITH_KEY, ncbi_identity
from citemesh.runtime.errors import InputError
from citemesh.runtime.progress import Progress

SEARCH_CAP = 9999  # A search reaches only this many of its hits.
MAX_HITS = 1_000_000
RECORDS_PER_REQUEST = 200
IDS_PER_REQUEST = 100

# PubMed's entry date spreads records over the days; publication dates pile up on 1 January.
_DATE_TYPES = {"pubmed": "edat", "pmc": "pdat"}
_ALL_DAYS = (datetime.date(1700, 1, 1), datetime.date(2200, 1, 1))

Days = tuple[datetime.date, datetime.date]


class Hits(NamedTuple):
    total: int
    ids: set[int]
    ignored: list[str]  # Phrases and fields of the query that the service did not know.


def search_page(client: Client, database: str, term: str, days: Days | None = None) -> Hits:
    """The first SEARCH_CAP hits."""
    form = {"db": database, "term": term, "retmax": SEARCH_CAP, "retmode": "json"}
    if days:
        first, last = (f"{day:%Y/%m/%d}" for day in days)
        form |= {"datetype": _DATE_TYPES[database], "mindate": first, "maxdate": last}
    return _ask(client, "esearch", form, json_reply(_hits))


def search(client: Client, database: str, term: str, progress: Progress) -> Hits:
    """All hits, by halving the span of dates. Only a single day over the cap leaves some out."""
    hits = search_page(client, database, term)
    if hits.total > MAX_HITS:
        raise InputError(
            f"the query has {hits.total:,} hits, and the limit is {MAX_HITS:,}; narrow it, "
            "or load all of PubMed with `citemesh fetch pubmed --baseline`"
        )
    spans = [_ALL_DAYS]
    while spans and len(hits.ids) < hits.total:
        progress("Listing the hits", len(hits.ids) / hits.total)
        first, last = spans.pop()
        middle = first + datetime.timedelta((last - first).days // 2)
        halves = (first, middle), (middle + datetime.timedelta(1), last)
        pages = [search_page(client, database, term, half) for half in halves]
        if all(page.total >= hits.total for page in pages):  # The dates are being ignored.
            break
        for half, page in zip(halves, pages, strict=True):
            hits.ids.update(page.ids)
            if page.total > len(page.ids) and half[0] < half[1]:
                spans.append(half)
    return hits


def pmids_of_dois(client: Client, dois: Sequence[str]) -> set[int]:
    phrases = (doi.replace('"', " ") for doi in dois)
    return search_page(client, "pubmed", " OR ".join(f'"{doi}"[doi]' for doi in phrases)).ids


def links(client: Client, name: str, ids: Sequence[int]) -> dict[int, set[int]]:
    """Follow a link, such as pubmed_pubmed_citedin, from each id."""

    def read(body: bytes) -> dict[int, set[int]]:
        found: dict[int, set[int]] = {id_: set() for id_ in ids}
        for link_set in xml_reply(body, "eLinkResult").iterchildren("LinkSet"):
            source = link_set.findtext("IdList/Id", "")
            if source.isdecimal() and int(source) in found:
                targets = link_set.xpath("LinkSetDb[LinkName=$name]/Link/Id/text()", name=name)
                found[int(source)].update(int(id_) for id_ in targets if id_.isdecimal())
            elif error := link_set.findtext("ERROR"):
                raise BadReply(f"it says: {error}")
        return found

    source, target = name.split("_")[:2]
    # A list repeats `id=`, which keeps the results apart. Commas would merge them.
    form = {"dbfrom": source, "db": target, "linkname": name, "id": list(ids)}
    return _ask(client, "elink", form, read)


def records(client: Client, pmids: Sequence[int], attempts: int = ATTEMPTS) -> tuple[bytes, int]:
    """PubMed XML, and the number of records in it. Unknown PMIDs are left out without a word."""
    form = {"db": "pubmed", "retmode": "xml", "id": ",".join(map(str, pmids))}

    def read(xml: bytes) -> tuple[bytes, int]:
        return xml, len(xml_reply(xml, "PubmedArticleSet"))

    try:
        return _ask(client, "efetch", form, read, attempts)
    except NoKnownIds:
        return b"", 0


def _hits(reply: Any) -> Hits:
    result = reply["esearchresult"]
    if "ERROR" in result:
        raise BadReply(f"it says: {result['ERROR']}")
    ignored = [
        *(entry for entries in result.get("errorlist", {}).values() for entry in entries),
        *result.get("warninglist", {}).get("quotedphrasesnotfound", ()),
    ]
    hits = Hits(int(result["count"]), set(map(int, result["idlist"])), ignored)
    if hits.total and not hits.ids:
        raise BadReply("the reply lists none of its hits")
    return hits


def _ask[Content](
    client: Client,
    tool: str,
    form: dict[str, Any],
    read: Callable[[bytes], Content],
    attempts: int = ATTEMPTS,
) -> Content:
    # Always a POST: addresses end up in the logs of libraries and proxies, and forms do not.
    identity = ncbi_identity()
    service = EUTILS_WITH_KEY if "api_key" in identity else EUTILS
    form = {**form, "tool": "citemesh", **identity}
    return client.ask(service, f"{tool}.fcgi", read, form=form, attempts=attempts)
