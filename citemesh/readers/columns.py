"""Which column of a table, or key of an object, holds which field of a record."""

import re
from collections.abc import Mapping, Sequence

from citemesh.runtime.errors import InputError

# Where a file has several names of one field, the earliest that is filled is read.
COLUMN_NAMES = {
    # In Web of Science's exports UT is the id, and ID holds keywords.
    "id": "ut, id, own id, record id, doc id, document id, article id, paper id, study id, "
    "ref id, eid, identifier, key, application id, covidence",
    "pmid": "pmid, pubmed id, pubmed, pubmed identifier, medline pmid, pm, ids.pmid, "
    "externalIds.PubMed, MedlineCitation.PMID",
    "pmcid": "pmcid, pmc, ids.pmcid, externalIds.PubMedCentral",
    "doi": "doi, di, doi link, doi url, digital object identifier, ids.doi, externalIds.DOI, "
    "prism:doi",
    "title": "title, article title, document title, primary title, title primary, paper title, "
    "project title, item title, study title, brief title, publication title, ti, t1, dc:title, "
    "metadata.title, bibjson.title, MedlineCitation.Article.ArticleTitle, display name",
    "abstract": "abstract, abstract text, abstract note, notes abstract, abstracts, ab, n2, "
    "summary, brief summary, text, description, dc:description, metadata.abstract, "
    "bibjson.abstract, MedlineCitation.Article.Abstract.AbstractText",
    "body": "body, body text, full text",
    "journal": "journal, journal title, journal name, journal/book, source title, "
    "periodical full, publication title, secondary title, venue, so, pub title, "
    "primary_location.source.display_name, journalInfo.journal.title, prism:publicationName, "
    "publication",
    "year": "year, publication year, pub year, published year, year published, py, "
    "publication date, pub date, date published, date",
    "mesh": "mesh, mesh terms, mesh headings, mesh descriptors, mesh ids, mesh ui, mesh uis, "
    "mesh major, mesh subject headings, mesh heading list, mesh term, mesh heading, mh",
    "subjects": "subject uris, subjects",  # From any vocabulary, under Annif's names.
    "references": "references, cited pmids, reference pmids",
    "authors": "authors, author, author names, authors primary, au, author string, "
    "authorships.author.display_name",
    "publication_types": "publication types, publication type",
    "indexing_method": "indexing method",
    # Searched for the ids that have no column of their own.
    "links": "url, urls, link, links, source urls, external url, full text link, extra",
}
FIELDS = tuple(COLUMN_NAMES)
# A record needs one of these: text to index, or an identifier that leads to it.
ESSENTIAL_FIELDS = frozenset({"title", "abstract", "pmid", "pmcid", "doi"})
_JOINABLE_FIELDS = (
    "title",
    "abstract",
    "body",
    "mesh",
    "subjects",
    "references",
    "authors",
    "publication_types",
    "links",
)
SUGGESTIONS_COLUMN = "suggestedheading"  # How the columns that `predict` adds begin.
_WORD = re.compile(r" [^\W\d_]+(?= )")
_ABSTRACT_WORDS = 40
SAMPLE_ROWS = 30  # Fewer say too little about a column, unless they are the whole file.
# How R, pandas, Excel and Scopus write "nothing here".
_ABSENT = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "[no abstract available]"}
# Beside a clearer name of their field, these mean something else.
_VAGUE_NAMES = {"publicationtitle", "pubmed", "pmc", "pm", "displayname", "publication", "t1", "n2"}
# These mean anything at all, except among one exporter's other columns.
_ONLY_BESIDE = {
    "pm": {"ti", "ut"},
    "subjects": {"text", "documentid"},
    "t1": {"ty"},
    "n2": {"ty"},
    "displayname": {"publicationyear"},
}

Chosen = Mapping[str, Sequence[str]]  # The user's --column options.
Places = dict[str, list[int]]  # From a field to the positions of its columns.


class Alternatives(list[int]):
    """Positions of which each row's first filled one is read, rather than all joined."""


class WholeText(list[int]):
    """The position of a record's only text, which is a title if it is short."""


def is_empty(value: object) -> bool:
    if isinstance(value, str):
        return len(text := value.strip()) < 24 and text.lower() in _ABSENT
    return value is None or value == [] or value != value  # NaN is not itself.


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
    for vague, companions in _ONLY_BESIDE.items():
        if companions.isdisjoint(plain):
            free.pop(vague, None)
    # Who says where the abstract is, or that there is none, wants no other text in its place.
    settled = {*chosen, "body"} if "abstract" in chosen else {*chosen}
    for field, candidates in _PLAIN_NAMES.items():
        if field not in settled and (name := next((n for n in candidates if n in free), None)):
            places[field] = [free.pop(name)]
    for field in places.keys() - settled - {"id"}:  # Two columns of ids may each count from 1.
        if others := [free[n] for n in _PLAIN_NAMES[field] if n in free and n not in _VAGUE_NAMES]:
            places[field] = (list if field == "links" else Alternatives)(places[field] + others)
    if "title" not in places and [plain[n] for n in places.get("abstract", ())] == ["text"]:
        places["abstract"] = WholeText(places["abstract"])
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
    if "abstract" in chosen:
        return
    text_places = places.get("abstract", []) + places.get("body", [])
    with_text: list[Sequence[object]] = []
    without_text: list[Sequence[object]] = []
    for cells in rows:
        has_text = not all(is_empty(cells[place]) for place in text_places)
        (with_text if has_text else without_text).append(cells)
    read = {place for found in places.values() for place in found}
    for place, name in enumerate(names):
        if place in read or plain_name(name).startswith(SUGGESTIONS_COLUMN):
            continue
        filled = [cells[place] for cells in without_text if not is_empty(cells[place])]
        count_rows = len(without_text if with_text else filled)
        # A column that is also filled beside abstracts holds something else, such as addresses.
        if 2 * sum(map(_is_long_text, filled)) > count_rows and all(
            is_empty(cells[place]) for cells in with_text
        ):
            known = "".join(f'--column "abstract={names[p]}" ' for p in text_places if with_text)
            raise InputError(
                f"{name!r} holds long texts where there is no abstract; read them with "
                f'{known}--column "abstract={name}", or leave them with '
                f"{known.strip() or '--column abstract='}"
            )


def unread_titles(names: Sequence[str], places: Places, chosen: Chosen) -> list[str]:
    """What to say where no column gives the title, though one seems to."""
    read = {place for found in places.values() for place in found}
    return [
        f'no column was read as the title; if {name!r} holds it, give --column "title={name}"'
        for place, name in enumerate(names)
        if "title" not in {*places, *chosen} and place not in read and "title" in plain_name(name)
    ][:1]


def _is_long_text(value: object) -> bool:
    return any(
        isinstance(text, str) and len(_WORD.findall(text[:2000])) >= _ABSTRACT_WORDS
        for text in (value if isinstance(value, list) else [value])
    )


def listed(names: Sequence[object]) -> str:
    shown = [" ".join(str(name).split())[:40] for name in names if name not in (None, "")]
    return ", ".join(shown[:20]) + (", ..." if len(shown) > 20 else "")
