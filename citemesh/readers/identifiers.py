"""One spelling for each identifier, however the source writes it. None means "not one of these"."""

import datetime
import re

_PMID = re.compile(r"(?:pmid:?\s*|.*pubmed.*/)?0*([1-9]\d{0,8})(?:\.0+)?/?", re.IGNORECASE)
_PMCID = re.compile(r"(?:.*/)?(?:pmc)?(\d+)(?:\.\d+)?/?", re.IGNORECASE)
_DOI = re.compile(r"10\.\d+(?:\.\d+)*/\S+")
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
    found = _DOI.search(text) if text else None
    return found[0].lower() if found else None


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
