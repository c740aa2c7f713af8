"""An OpenAlex work. Its references are OpenAlex ids, which lead to no PMID, so they are left."""

import json
from typing import Any

from citemesh.readers import identifiers
from citemesh.readers.items import Author, Heading, Qualifier, Record, plain_sections, tidy
from citemesh.readers.names import parse_author

NAME = "OpenAlex"


def recognises(entry: dict[str, Any]) -> bool:
    return "abstract_inverted_index" in entry or ("authorships" in entry and "ids" in entry)


def to_record(work: dict[str, Any]) -> Record:
    ids = work.get("ids") or {}
    venue = (work.get("primary_location") or {}).get("source") or work.get("host_venue") or {}
    abstract = _uninverted(work.get("abstract_inverted_index") or {}) or work.get("abstract")
    authors = map(_author, work.get("authorships") or ())
    return Record(
        source_kind="other",
        sections=plain_sections(work.get("title") or work.get("display_name"), abstract),
        pmid=identifiers.parse_pmid(ids.get("pmid")),
        pmcid=identifiers.parse_pmcid(ids.get("pmcid")),
        doi=identifiers.parse_doi(work.get("doi") or ids.get("doi")),
        own_id=tidy(work.get("id")).rpartition("/")[2] or None,
        revised_on=identifiers.parse_date(work.get("updated_date")),
        year=identifiers.parse_year(str(work.get("publication_year"))),
        journal=tidy(venue.get("display_name")) or None,
        headings=_headings(work.get("mesh") or []),
        authors=[author for author in authors if author.last_name],
    )


def _uninverted(index: Any) -> str:
    """Older snapshots give the index as JSON in a text, and wrapped with its length."""
    index = json.loads(index) if isinstance(index, str) else index
    index = index["InvertedIndex"] if {*index} == {"IndexLength", "InvertedIndex"} else index
    words = {position: word for word, positions in index.items() for position in positions or ()}
    return " ".join([words[position] for position in sorted(words)])


def _headings(pairs: list[dict[str, Any]]) -> list[Heading]:
    """OpenAlex has a row for each descriptor and qualifier, often more than once."""
    headings: dict[tuple[str | None, str], Heading] = {}
    for pair in pairs:
        key = (
            identifiers.parse_descriptor_ui(pair.get("descriptor_ui")),
            tidy(pair.get("descriptor_name")),
        )
        heading = headings.get(key) or Heading(*key)
        is_major, qualifiers = bool(pair.get("is_major_topic")), [*heading.qualifiers]
        name = tidy(pair.get("qualifier_name"))
        if name and all(name != known.name for known in qualifiers):
            qualifiers.append(Qualifier(tidy(pair.get("qualifier_ui")) or None, name, is_major))
        headings[key] = Heading(*key, heading.is_major or is_major, qualifiers)
    return [*headings.values()]


def _author(authorship: dict[str, Any]) -> Author:
    name = (authorship.get("author") or {}).get("display_name") or authorship.get("raw_author_name")
    places = authorship.get("raw_affiliation_strings") or [authorship.get("raw_affiliation_string")]
    return parse_author(name or "", [tidy(place) for place in places if place])
