"""One spelling for each identifier, however the source writes it. None means "not one of these"."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable
from urllib.parse import unquote

_PUBMED_LINK = (
    r"(?:pubmed(?:\.ncbi\.nlm\.nih)?\.gov/|/pubmed[/:](?:\?term=)?|europepmc\.org/\w+/med/|"
    r"(?:info:|[?&]id=)pmid[:/])"
)
_PMID = re.compile(
    rf"(?:\S*{_PUBMED_LINK}|\S*pubmed\S*/|(?:(?:pmid|pubmed(?: ?id)?|medline|nlm)[\s:#]*+)*+)"
    r"0*([1-9]\d{0,8})(?:\.0+)?(?:/?\?\S*|/?#\S*|[/.,;]| ?[\[(](?:pmid|pubmed|uid)[\])])?",
    re.IGNORECASE,
)
_PMCID = re.compile(
    r"(?:.*/)?(?:pmc(?:id)?[\s:]*+)*+(\d+)(?:\.\d+)?(?:[/.,;]| ?\[pmc(?:id)?\])?", re.IGNORECASE
)
_DOI = re.compile(r"10\.\d+(?:\.\d+)*/\S+")
# Nearly all are, and need no mending.
_is_plain_doi = re.compile(
    r"10\.[0-9]+/(?!10\.)[a-z0-9._/-]++(?:\([0-9]+\)[a-z0-9._-]++)?(?<![./])"
).fullmatch
_REPEATED_PREFIX = re.compile(r"\A(10\.\d+/)\1+")
# A DOI may hold almost any sign, so it ends early only where something else clearly begins.
_AFTER_DOI = re.compile(
    r"[,;|]10\.\d{4,}/|https?://|[,;|.]doi:|(?:pmid|pmcid|pubmed):?(?:\d{4}|pmc|$)|\[(?:doi|pii)\]|"
    r"</|[\"“”]"
)
_AFTER_LINKED_DOI = re.compile(r"[?&]|#.|/(?:full|abstract|e?pdf)$")
_LONGEST_DOI = 500
_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}
# In links and notes, only an id that says what it is. A note may also cite other articles, so
# there the id must fill its line.
_LABELLED_PMID = re.compile(
    rf"{_PUBMED_LINK}(\d+)\b|\bPMID: NLM(\d+)|^\s*(\d+) ?\[PMID\]|"
    r"^\s*(?:(?:PMID|PUBMED(?: ID)?|MEDLINE)[ :]*+)++(\d+)\.?\s*(?:$|PMCID)|"
    r"(?:^|[,;]) ?(?-i:PUBMED) (\d+)\b|"
    r"ovid\S*[?&]D=(?:me[ds]|p?prem|pmnm)\w*&\S*?\bAN=(\d+)\b",
    re.IGNORECASE | re.MULTILINE,
)
_LABELLED_PMCID = re.compile(
    r"(?:/articles?/(?:pmc/)?|^\s*|\bPMCID:? ?)PMC(\d+)\b", re.IGNORECASE | re.MULTILINE
)
_LABELLED_DOI = re.compile(
    r"(\bdoi\.org/\S+)|^\s*(?:doi:? ?)?(10\.\d+/\S+)(?: \[doi\])?\s*$", re.IGNORECASE | re.MULTILINE
)
# Another vocabulary's URI may end in what looks like a descriptor's id.
_DESCRIPTOR_UI = re.compile(
    r"(?:https?://(?=\S*\b(?:meshb?|msh|nlm\.nih\.gov)\b)\S+[/=:#])?"
    r"(D\d{6}(?:\d{3})?)(?:Q\d{6})?(?:/|\.html)?",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|2[01])\d\d(?=\d{4}(?!\d)|(?!\d))")


def parse_pmid(text: str | None) -> int | None:
    if text and len(text) < 10 and text.isdecimal():  # Nearly all are; the pattern is slower.
        return int(text) or None
    found = _PMID.fullmatch(text.strip()) if text else None
    return int(found[1]) if found else None


def parse_pmcid(text: str | None) -> str | None:
    found = _PMCID.fullmatch(text.strip()) if text else None
    return f"PMC{found[1]}" if found else None


def parse_doi(text: str | None) -> str | None:
    if not text or "10." not in text:
        return None
    text = text.lower()
    if _is_plain_doi(text):
        return text
    found = _DOI.search(text := unquote(text))
    if not found:
        return None
    doi = _AFTER_DOI.split(_REPEATED_PREFIX.sub(r"\1", found[0][:_LONGEST_DOI]))[0]
    if text[found.start() - 1 : found.start()] in ("/", "="):
        doi = _AFTER_LINKED_DOI.split(doi)[0]
    while doi[-1] in ".,;:'" or doi.count(_BRACKETS.get(doi[-1], doi[-1])) < doi.count(doi[-1]):
        doi = doi[:-1]
    return doi.rstrip("/") if doi.partition("/")[2].strip("/") else None


def find_ids(texts: Iterable[str]) -> tuple[int | None, str | None, str | None]:
    """The PMID, PMCID and DOI in a record's links and notes."""
    text = "\n".join(texts)
    return (
        _commonest(parse_pmid("".join(found)) for found in _LABELLED_PMID.findall(text)),
        _commonest(map(parse_pmcid, _LABELLED_PMCID.findall(text))),
        _commonest(parse_doi("".join(found)) for found in _LABELLED_DOI.findall(text)),
    )


def _commonest[Id](ids: Iterable[Id | None]) -> Id | None:
    """None for a tie, since a wrong id does more harm than a missing one."""
    counts = Counter(filter(None, ids)).most_common(2)
    return counts[0][0] if len({count for _, count in counts}) == len(counts) > 0 else None


def parse_descriptor_ui(text: str | None) -> str | None:
    found = _DESCRIPTOR_UI.fullmatch(text.strip()) if text else None
    return found[1].upper() if found else None


def parse_year(text: str | None) -> int | None:
    found = _YEAR.search(text) if text else None
    return int(found[0]) if found else None


def parse_date(text: str | None) -> str | None:
    """YYYY-MM-DD from that or from YYYYMMDD."""
    try:
        return datetime.date.fromisoformat((text or "").strip()[:10]).isoformat()
    except ValueError:
        return None
