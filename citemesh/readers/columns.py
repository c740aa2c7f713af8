"""Which column of a table, or key of an object, holds which field of a record."""

import re
from collections.abc import Mapping, Sequence

from citemesh.errors import InputError

# Where a file has several names of one field, the earliest listed here is read.
COLUMN_NAMES = {
    # In Web of Science's exports UT is the id, and ID holds keywords.
    "id": "ut, id, own id, record id, doc id, document id, article id, paper id, study id, "
    "ref id, eid, identifier, key, application id, covidence",
    "pmid": "pmid, pubmed id, pubmed, pubmed identifier, medline pmid, pm",
    "pmcid": "pmcid, pmc",
    "doi": "doi, di",
    "title": "title, article title, document title, primary title, paper title, project title, "
    "publication title, ti",
    "abstract": "abstract, abstract text, abstract note, notes abstract, abstracts, ab, summary, "
    "text, description",
    "journal": "journal, journal title, journal name, journal/book, source title, "
    "publication title, secondary title, venue, so",
    "year": "year, publication year, pub year, published year, year published, py, "
    "publication date, pub date, date published, date",
    "mesh": "mesh, mesh terms, mesh headings, mesh descriptors, mesh ids, mesh ui, mesh uis, "
    "mesh major, mesh subject headings, mesh heading list, mesh term, mesh heading, mh",
    "references": "references, cited pmids, reference pmids",
    "authors": "authors, author, author names, au",
    "publication_types": "publication types, publication type",
    "indexing_method": "indexing method",
}
FIELDS = tuple(COLUMN_NAMES)
# A record needs one of these: text to index, or an identifier that leads to it.
ESSENTIAL_FIELDS = frozenset({"title", "abstract", "pmid", "pmcid", "doi"})
_JOINABLE_FIELDS = ("title", "abstract", "mesh", "references", "authors", "publication_types")
_WORD = re.compile(r" [^\W\d_]+(?= )")
_ABSTRACT_WORDS = 40

Chosen = Mapping[str, Sequence[str]]  # The user's --column options.
Places = dict[str, list[int]]  # From a field to the positions of its columns.


def plain_name(name: object) -> str:
    """Letter case, spaces and punctuation do not tell columns apart."""
    return re.sub(r"[\W_]+", "", str(name).casefold())


_PLAIN_NAMES = {
    field: [plain_name(name) for name in names.split(",")] for field, names in COLUMN_NAMES.items()
}


def check_chosen(chosen: Chosen) -> None:
    for field, names in chosen.items():
        if field not in FIELDS:
            raise InputError(f"--column names no field {field!r}; use one of: {', '.join(FIELDS)}")
        if len(names) > 1 and field not in _JOINABLE_FIELDS:
            raise InputError(f"--column gives {field} {len(names)} columns; give it one")


def find_places(names: Sequence[object], chosen: Chosen) -> Places:
    """Chosen columns that are absent are left out, and so is a field chosen as ""."""
    check_chosen(chosen)
    given = [str(name).strip() for name in names]
    plain = [plain_name(name) for name in given]
    places: Places = {}
    for field, wanted in chosen.items():
        if found := [
            given.index(name) if name in given else plain.index(plain_name(name))
            for name in wanted
            if name and (name in given or plain_name(name) in filter(None, plain))
        ]:
            places[field] = found
    taken = {place for found in places.values() for place in found}
    free = {name: place for place, name in reversed([*enumerate(plain)]) if place not in taken}
    for field, candidates in _PLAIN_NAMES.items():
        if field not in chosen and (name := next((n for n in candidates if n in free), None)):
            places[field] = [free.pop(name)]
    return places


def check_present(names: Sequence[object], chosen: Chosen) -> None:
    plain = {plain_name(name) for name in names}
    for field, wanted in chosen.items():
        for name in wanted:
            if name and plain_name(name) not in plain:
                raise InputError(
                    f"--column {field}={name} names nothing in this file; "
                    f"choose from: {listed(names)}"
                )


def check_no_text_is_missed(
    names: Sequence[str], rows: Sequence[Sequence[object]], chosen: Chosen
) -> None:
    """Indexing titles alone because the abstracts go by an unknown name would fail silently."""
    places = find_places(names, chosen)
    if "abstract" in places or "abstract" in chosen:
        return
    read = {place for found in places.values() for place in found}
    for place, name in enumerate(names):
        texts = [text for cells in rows if isinstance(text := cells[place], str) and text]
        count_long = sum(len(_WORD.findall(text[:2000])) >= _ABSTRACT_WORDS for text in texts)
        if place not in read and 2 * count_long > len(texts):
            raise InputError(
                f"nothing is named abstract, but {name!r} holds long texts; read them with "
                f'--column "abstract={name}", or leave them with --column abstract='
            )


def listed(names: Sequence[object]) -> str:
    shown = [" ".join(str(name).split())[:40] for name in names if name not in (None, "")]
    return ", ".join(shown[:20]) + (", ..." if len(shown) > 20 else "")
