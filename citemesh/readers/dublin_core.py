"""A record from Dublin Core statements, whichever file they came in."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citemesh.readers import identifiers
from citemesh.readers.english import in_english
from citemesh.readers.fields import Fields, build_record, cell_year
from citemesh.readers.format import ReadOptions
from citemesh.readers.items import Record
from citemesh.readers.tagged import as_chosen

_FEWEST_ABSTRACT_WORDS = 12  # A shorter description is a note, such as "Thesis (PhD), 2019".


class Statement(NamedTuple):
    name: str  # The element and any qualifier, in lower case: "description.abstract".
    language: str
    value: str


def record_from_statements(
    own_id: str, statements: Sequence[Statement], options: ReadOptions
) -> Record:
    def named(*names: str) -> list[Statement]:
        return [each for name in names for each in statements if each.name == name]

    def values(*names: str) -> list[str]:
        return [each.value for each in named(*names)]

    abstracts = _english(named("description.abstract", "abstract"))
    if not abstracts:  # Simple Dublin Core gives funders, notes and the abstract under one name.
        long = [s for s in named("description") if len(s.value.split()) > _FEWEST_ABSTRACT_WORDS]
        abstracts = sorted(_english(long), key=len)[-1:]
    ids = values("identifier.doi", "identifier", "identifier.uri", "identifier.other")
    pmids = values("identifier.pmid", "identifier.pubmed", "identifier.pubmedid")
    pmids += [id_.rpartition("/pmid/")[2] for id_ in ids if re.search("pmid|pubmed", id_, re.I)]
    # A repository's other dates say when the work was deposited, which is never earlier.
    dates = values("date.issued", "issued") or values("date", "date.created", "created")
    mesh = values("subject.mesh")
    mesh += [value for value in values("subject") if "nlm.nih.gov/mesh/" in value]
    fields: Fields = {
        "id": [own_id or next(iter(values("identifier.uri", "identifier")), "")],
        "pmid": [next(filter(None, map(identifiers.parse_pmid, pmids)), None)],
        "doi": [next(filter(None, map(identifiers.parse_doi, ids)), "")],
        "title": _title(named("title"), named("title.alternative", "alternative"))[:1],
        "abstract": abstracts,
        "journal": values("relation.journal", "source.journal", "journal.title")[:1],
        "year": [min(filter(None, map(cell_year, dates)), default=None)],
        "mesh": [mesh],
        "authors": [values("contributor.author") or values("creator")],
    }
    tags: dict[str, list[str]] = {}
    for name, language, value in statements if options.columns else ():
        for spelling in (name, f"dc.{name}", f"dc:{name}", f"dc.{name}[{language}]"):
            tags.setdefault(spelling.upper(), []).append(value)
    return as_chosen(build_record(fields, options.with_labels), tags, options)


def _title(titles: list[Statement], alternatives: list[Statement]) -> list[str]:
    """An alternative may be a translation, but also a short title."""
    return _english(titles if any(map(_says_english, titles)) else titles + alternatives)


def _says_english(statement: Statement) -> bool:
    return statement.language.lower().startswith("en")


def _english(statements: list[Statement]) -> list[str]:
    """Repositories often mark every value as English, so the words have the last say."""
    return in_english(each.value for each in [*filter(_says_english, statements)] or statements)
