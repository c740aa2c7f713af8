"""A record from named values, as JSON objects, table rows and tagged lines hold them."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from citemesh.readers import identifiers
from citemesh.readers.columns import (
    Alternatives,
    Places,
    WholeText,
    find_places,
    is_empty,
    plain_name,
)
from citemesh.readers.items import (
    Author,
    Heading,
    Record,
    Reference,
    Section,
    plain_sections,
    tidy,
)
from citemesh.readers.labels import URI_START, parse_heading, parse_label_id
from citemesh.readers.names import parse_author, split_authors
from citemesh.readers.text import decoded
from citemesh.readers.whole.division import divided_text, is_whole_document
from citemesh.runtime.errors import InputError

_LONGEST_TITLE = 300
_FEWEST_BODY_WORDS = 8  # A column "Full text" may hold only a link, or "yes".
_NLM_JOURNAL_ID = re.compile(r"\d{7,16}[A-Z]?")
_QUOTED = r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|(\d+)"""
_PRINTED_LIST = re.compile(rf"\[\s*(?:(?:{_QUOTED})(?:,\s*|\s+|(?=\])))*+\]")
_ID = rf"<?(?:{URI_START}[^\s,]+|D?\d+|10\.\d+/[^\s,]+)>?"
_ID_LIST = re.compile(rf"{_ID}(?:[,\s]+{_ID})++")
_AS_TEXT = re.compile(r'="([^"]*)"')  # How EBSCO keeps Excel from reading a number.
_PARTS = ("title", "abstract", "body")

Fields = dict[str, list[Any]]  # Several values where the user joins columns.


def fields_at(places: Places, values: Sequence[Any]) -> Fields:
    fields = {}
    for field, found in places.items():
        given = [values[place] for place in found]
        if isinstance(found, Alternatives):
            given = [next((value for value in given if not is_empty(value)), given[0])]
        if isinstance(found, WholeText) and _is_title(given[0]):
            fields["title"], given = given, []
        fields[field] = given
    return fields


def _is_title(text: Any) -> bool:
    return isinstance(text, str) and len(text) <= _LONGEST_TITLE and "\n" not in text.strip()


def record_from_fields(entry: Mapping[str, Any], with_labels: bool) -> Record:
    """A record from a dict whose keys are any of the recognised column names."""
    return build_record(fields_at(find_places([*entry], {}), [*entry.values()]), with_labels)


def build_record(
    fields: Mapping[str, Sequence[Any]], with_labels: bool, faults: list[str] | None = None
) -> Record:
    """An id that is not one is an error, unless `faults` is given to take note of it."""
    journal = tidy(_joined(fields, "journal")) or None
    links = [link for link in _flat(fields.get("links", ())) if isinstance(link, str)]
    labels = _entries(fields, "mesh") + _entries(fields, "subjects") if with_labels else []
    pmid, pmcid, doi = identifiers.find_ids(links) if links else (None, None, None)
    return Record(
        source_kind="other",
        sections=_sections(fields),
        pmid=_checked(fields, "pmid", cell_pmid, faults) or pmid,
        pmcid=_checked(fields, "pmcid", identifiers.parse_pmcid, faults) or pmcid,
        doi=identifiers.parse_doi(tidy(_joined(fields, "doi"))) or doi,
        own_id=tidy(cell_text(fields["id"][0], "id")) or None if "id" in fields else None,
        year=cell_year(_joined(fields, "year")),
        journal=journal,
        journal_id=journal if journal and _NLM_JOURNAL_ID.fullmatch(journal) else None,
        indexing_method=tidy(_joined(fields, "indexing_method")).capitalize() or None,
        headings=[*map(_heading, labels)],
        authors=_authors(_entries(fields, "authors")),
        publication_types=[tidy(cell_text(e)) for e in _entries(fields, "publication_types")],
        reference_list=[*map(_reference, _entries(fields, "references"))],
    )


def overridden(
    record: Record, fields: Mapping[str, Sequence[Any]], chosen: Iterable[str]
) -> Record:
    """A record of a fixed format, but with the chosen fields read from where the user says."""
    other = build_record({name: fields[name] for name in chosen if name in fields}, True)
    sections = [
        section
        for part in _PARTS
        for section in (other if part in chosen else record).sections
        if section.part == part
    ]
    renamed = {"id": "own_id", "references": "reference_list"}
    renamed |= dict.fromkeys(("mesh", "subjects"), "headings")
    names = [renamed.get(name, name) for name in chosen if name not in (*_PARTS, "links")]
    if "links" in chosen:
        names += [name for name in ("pmid", "pmcid", "doi") if getattr(other, name)]
    return record._replace(sections=sections, **{name: getattr(other, name) for name in names})


def record_from_text(text: str) -> Record:
    """Pasted text. Its first line is the title, unless it runs on into the second."""
    if is_whole_document(text):
        return Record("other", divided_text(text))
    first, _, rest = text.strip().partition("\n")
    if len(first) > _LONGEST_TITLE or rest[:1].islower():
        first, rest = "", text
    return Record("other", plain_sections(first, rest))


def cell_text(value: Any, field: str = "a value") -> str:
    if isinstance(value, str):
        found = _AS_TEXT.fullmatch(value) if value.startswith("=") else None
        return (found[1] if found else value).strip()
    if isinstance(value, dict | list):
        raise InputError(f'"{field}" holds a nested {type(value).__name__}; give text or a number')
    if isinstance(value, bytes):
        return decoded(value).strip()
    if isinstance(value, float) and value.is_integer():  # A workbook has no other kind of number.
        return str(int(value))
    return "" if value is None or value != value else str(value)  # NaN is not itself.


def _sections(fields: Mapping[str, Sequence[Any]]) -> list[Section]:
    title, abstract = _joined(fields, "title"), _joined(fields, "abstract")
    body = "\n\n".join(text for value in fields.get("body", ()) for text in _body_texts(value))
    if len(body.split(maxsplit=_FEWEST_BODY_WORDS)) < _FEWEST_BODY_WORDS:
        body = ""
    if is_whole_document(abstract, is_called_abstract=True):
        return [*divided_text(f"{abstract}\n\n{body}", title)]
    if is_whole_document(body):
        divided = [*divided_text(body, title, abstract)]
        if not abstract or divided[-1].part == "body":  # Else it has no sentences, and stays whole.
            return divided
    if not (abstract and body):  # Models read the abstract, so the only text must stand there.
        return plain_sections(title, abstract or body)
    sections = [section._replace(part="body") for section in plain_sections(None, body)]
    return plain_sections(title, abstract) + sections


def _body_texts(value: Any) -> list[str]:
    """A text, or paragraphs that are each a text or an object with one."""
    parts = value if isinstance(value, list) else [value]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return [text for text in texts if isinstance(text, str)]


def _joined(fields: Mapping[str, Sequence[Any]], field: str) -> str:
    """A list of texts, as some exports give for an abstract's parts, becomes paragraphs."""
    texts = []
    for part in _flat(fields.get(field, ())):
        if field == "journal" and isinstance(part, dict):
            part = _first(part, ("title", "name"))
        if not is_empty(text := cell_text(part, field)):
            texts.append(text)
    return "\n\n".join(texts)


def _flat(values: Iterable[Any]) -> list[Any]:
    return [part for value in values for part in (value if isinstance(value, list) else (value,))]


def _checked[Parsed](
    fields: Mapping[str, Sequence[Any]],
    field: str,
    parse: Callable[[str], Parsed | None],
    faults: list[str] | None,
) -> Parsed | None:
    text = _joined(fields, field)
    if not text or text == "0":
        return None
    parsed = parse(text)
    if parsed is None:
        fault = (
            f'{text[:40]!r} is not a {field.upper()}; correct it, or put ids of your own under "id"'
        )
        if faults is None:
            raise InputError(fault)
        faults.append(fault)
    return parsed


def plain_number(text: str) -> str:
    """Undo a spreadsheet's number format, unless it has rounded digits away."""
    text = unicodedata.normalize("NFKC", tidy(text))
    if re.fullmatch(r"[1-9]\d{0,2}(?:[,.' ]\d{3})+", text):
        return re.sub(r"\D", "", text)
    found = re.fullmatch(r"(\d)(?:[.,](\d+))?[eE]\+?(\d\d?)", text)
    if found:
        decimals, exponent = found[2] or "", int(found[3])
        if len(decimals) >= exponent >= len(decimals.rstrip("0")):
            return found[1] + decimals[:exponent]
    return text


def cell_pmid(text: str) -> int | None:
    if re.fullmatch(r"\d{1,3}\.000", text):  # 22 in one country, and 22000 in another.
        return None
    return identifiers.parse_pmid(text) or identifiers.parse_pmid(plain_number(text))


def cell_year(text: str) -> int | None:
    if len(text) == 4 or not text:
        return identifiers.parse_year(text if text.isascii() else plain_number(text))
    text = plain_number(text)
    if re.fullmatch(r"\d{5}(\.\d+)?", text):  # A spreadsheet's date: days since 1899-12-30.
        return (datetime.date(1899, 12, 30) + datetime.timedelta(float(text))).year
    return identifiers.parse_year(text)


def _entries(fields: Mapping[str, Sequence[Any]], field: str) -> list[Any]:
    entries: list[Any] = []
    for value in fields.get(field, ()):
        if not isinstance(value, list):
            if field == "authors" and isinstance(value, str):  # abstrackr breaks lines at "and".
                value = re.sub(r"\n *and ", " and ", value)
            value = [value] if isinstance(value, dict) else _split(cell_text(value, field))
        for entry in value:
            if isinstance(entry, dict | tuple):
                entries.append(entry)
            elif not is_empty(text := cell_text(entry, field)):
                entries.append(text)
    return entries


def _split(text: str) -> list[str]:
    if _PRINTED_LIST.fullmatch(text):  # As pandas writes a list into a CSV file.
        return ["".join(groups).replace("\\", "") for groups in re.findall(_QUOTED, text)]
    if _ID_LIST.fullmatch(text) and ";" not in text and "|" not in text:
        return re.split(r"[,\s]+", text)
    return re.split(r"[;|\n]", text)


def _first(entry: Mapping[str, Any], names: Iterable[str]) -> str:
    values = {plain_name(key): value for key, value in entry.items()}
    return next(filter(None, (tidy(cell_text(values.get(name), name)) for name in names)), "")


def _heading(entry: Any) -> Heading:
    if isinstance(entry, str):
        return parse_heading(entry)
    if isinstance(entry, Heading):
        return entry
    ids = (_first(entry, [key]) for key in ("descriptorui", "ui", "uri", "id"))
    descriptor_ui = next(filter(None, map(parse_label_id, ids)), None)
    name = _first(entry, ("descriptorname", "name", "descriptor", "term", "label"))
    if not (descriptor_ui or name):
        raise InputError('a heading has no "ui" or "name"; give descriptor ids or names')
    is_major = _first(entry, ("ismajor", "major", "ismajortopic")).lower() in ("true", "y", "1")
    return Heading(descriptor_ui, name or None, is_major)


def _authors(entries: list[Any]) -> list[Author]:
    if len(entries) == 1 and isinstance(entries[0], str):
        entries = split_authors(entries[0])
    authors = []
    for entry in entries:
        if isinstance(entry, dict):
            last_name = _first(entry, ("lastname", "family"))
            fore_name = _first(entry, ("forename", "firstname", "given"))
            entry = f"{last_name}, {fore_name}" if last_name else _first(entry, ("name",))
        authors.append(entry if isinstance(entry, Author) else parse_author(entry))
    return [author for author in authors if author.last_name]


def _reference(entry: Any) -> Reference:
    text = _first(entry, ("pmid", "doi", "pmcid", "title")) if isinstance(entry, dict) else entry
    if pmid := identifiers.parse_pmid(text):
        return Reference(pmid=pmid)
    text = tidy(text)
    if doi := identifiers.parse_doi(text):
        return Reference(doi=doi)
    if "pmc" in text.lower() and (pmcid := identifiers.parse_pmcid(text)):
        return Reference(pmcid=pmcid)
    return Reference(citation=text or None)
