"""A Europe PMC search result. Harvesters that convert from XML wrap any value in a list, or not."""

from typing import Any

from citemesh.readers import identifiers
from citemesh.readers.items import Author, Heading, Qualifier, Record, plain_sections, tidy

NAME = "Europe PMC"
_OWN_KEYS = {"authorString", "journalInfo", "meshHeadingList", "inEPMC", "pubTypeList"}


def recognises(entry: dict[str, Any]) -> bool:
    return not _OWN_KEYS.isdisjoint(entry) and "source" in entry


def to_record(entry: dict[str, Any]) -> Record:
    pmid = _text(entry, "pmid") or (_text(entry, "id") if _text(entry, "source") == "MED" else "")
    journal: dict[str, Any] = next(iter(_all(entry, "journalInfo", "journal")), {})
    year = _text(entry, "pubYear") or _text(entry, "journalInfo", "yearOfPublication")
    authors = map(_author, _all(entry, "authorList", "author"))
    return Record(
        source_kind="other",
        sections=plain_sections(_text(entry, "title"), _text(entry, "abstractText")),
        pmid=identifiers.parse_pmid(pmid),
        pmcid=identifiers.parse_pmcid(_text(entry, "pmcid")),
        doi=identifiers.parse_doi(_text(entry, "doi") or _text(entry, "DOI")),
        own_id=None if pmid else _text(entry, "id") or None,
        revised_on=identifiers.parse_date(_text(entry, "dateOfRevision")),
        year=identifiers.parse_year(year),
        journal=_text(journal, "title") or _text(entry, "journalTitle") or None,
        journal_id=_text(journal, "nlmid") or _text(journal, "NLMid") or None,
        headings=[*map(_heading, _all(entry, "meshHeadingList", "meshHeading"))],
        authors=[author for author in authors if author.last_name],
        publication_types=[*map(tidy, _all(entry, "pubTypeList", "pubType"))],
    )


def _all(entry: dict[str, Any], key: str, *deeper: str) -> list[Any]:
    value = entry.get(key)
    values = value if isinstance(value, list) else [value] if value else []
    return (
        [found for inner in values if inner for found in _all(inner, *deeper)] if deeper else values
    )


def _text(entry: dict[str, Any], *path: str) -> str:
    values = _all(entry, *path)
    return tidy(str(values[0])) if values and values[0] else ""


def _heading(entry: dict[str, Any]) -> Heading:
    qualifiers = [
        Qualifier(None, _text(found, "qualifierName"), _text(found, "majorTopic_YN") == "Y")
        for found in _all(entry, "meshQualifierList", "meshQualifier")
    ]
    is_major = _text(entry, "majorTopic_YN") == "Y" or any(q.is_major for q in qualifiers)
    return Heading(None, _text(entry, "descriptorName"), is_major, qualifiers)


def _author(entry: dict[str, Any]) -> Author:
    places = _all(entry, "authorAffiliationDetailsList", "authorAffiliation", "affiliation")
    return Author(
        _text(entry, "lastName") or _text(entry, "collectiveName") or _text(entry, "fullName"),
        _text(entry, "firstName") or None,
        _text(entry, "initials") or None,
        [*map(tidy, places or _all(entry, "affiliation"))],
    )
