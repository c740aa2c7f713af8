"""A record from named values, as JSON objects and table rows hold them."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from citemesh.errors import InputError
from citemesh.readers import identifiers
from citemesh.readers.items import Heading, Qualifier, Record, Reference, plain_sections, tidy

FIELDS = (
    *("id", "pmid", "pmcid", "doi", "title", "abstract", "journal", "year"),
    *("mesh", "references", "indexing_method"),
)
_LONGEST_TITLE = 300
_NLM_JOURNAL_ID = re.compile(r"\d{7,16}[A-Z]?")

Parsed = TypeVar("Parsed")


def record_from_fields(fields: Mapping[str, Any], with_labels: bool) -> Record:
    journal = tidy(_scalar(fields, "journal")) or None
    return Record(
        source_kind="other",
        sections=plain_sections(_scalar(fields, "title"), _scalar(fields, "abstract")),
        pmid=_checked(fields, "pmid", identifiers.parse_pmid),
        pmcid=_checked(fields, "pmcid", identifiers.parse_pmcid),
        doi=identifiers.parse_doi(_scalar(fields, "doi")),
        own_id=_scalar(fields, "id"),
        year=identifiers.parse_year(_scalar(fields, "year")),
        journal=journal,
        journal_id=journal if journal and _NLM_JOURNAL_ID.fullmatch(journal) else None,
        indexing_method=_scalar(fields, "indexing_method"),
        headings=[parse_heading(text) for text in _list(fields, "mesh")] if with_labels else (),
        reference_list=[_reference(text) for text in _list(fields, "references")],
    )


def record_from_text(text: str) -> Record:
    """Pasted text. Its first line is the title, unless it runs on into the second."""
    first, _, rest = text.strip().partition("\n")
    if len(first) > _LONGEST_TITLE or rest[:1].islower():
        first, rest = "", text
    return Record("other", plain_sections(first, rest))


def parse_heading(text: str) -> Heading:
    """Read a descriptor id, a name, or MEDLINE's `*Name/qualifier/*qualifier`."""
    if descriptor_ui := identifiers.parse_descriptor_ui(text.strip("* ")):
        return Heading(descriptor_ui, None, "*" in text)
    name, *rest = text.split("/")
    qualifiers = [Qualifier(None, tidy(part.strip("* ")), "*" in part) for part in rest]
    name = tidy(name.strip("* "))
    descriptor_ui = identifiers.parse_descriptor_ui(name)
    return Heading(descriptor_ui, None if descriptor_ui else name, "*" in text, qualifiers)


def _reference(text: str) -> Reference:
    if pmid := identifiers.parse_pmid(text):
        return Reference(pmid=pmid)
    if doi := identifiers.parse_doi(text):
        return Reference(doi=doi)
    if "pmc" in text.lower() and (pmcid := identifiers.parse_pmcid(text)):
        return Reference(pmcid=pmcid)
    return Reference(citation=text)


def _text(value: Any, key: str) -> str:
    if isinstance(value, dict | list):
        raise InputError(f'"{key}" holds a nested {type(value).__name__}; give text or a number')
    return "" if value is None or value != value else str(value).strip()  # NaN is not itself.


def _scalar(fields: Mapping[str, Any], key: str) -> str | None:
    return _text(fields.get(key), key) or None


def _checked(
    fields: Mapping[str, Any], key: str, parse: Callable[[str | None], Parsed | None]
) -> Parsed | None:
    text = _scalar(fields, key)
    parsed = parse(text)
    if text and parsed is None:
        raise InputError(f'{text[:40]!r} is not a {key.upper()}; put ids of your own under "id"')
    return parsed


def _list(fields: Mapping[str, Any], key: str) -> list[str]:
    value = fields.get(key)
    entries = value if isinstance(value, list) else re.split(r"[;|\n]", _text(value, key))
    return [text for entry in entries if (text := _text(entry, key))]
