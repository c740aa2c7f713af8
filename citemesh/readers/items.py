"""What readers yield.

Each kind of item becomes rows of an Arrow table whose columns are the item's annotated fields.
A class `Record` arrives in SQL as `incoming_record`, and the script `load_record` stores it.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple

# Unicode reserves these two for internal use. They enclose the text of a citation marker.
MARKER_START, MARKER_END = "\ufdd0", "\ufdd1"
_NOT_TEXT = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\xad\ud800-\udfff\ufdd0\ufdd1\ufeff]")
_find_two_spaces = re.compile("  ").search  # On an abstract, far quicker than `in`.

Part = Literal["title", "abstract", "body"]
SourceKind = Literal["medline", "jats", "other"]


class Section(NamedTuple):
    part: Part
    paragraphs: Sequence[str]
    heading: str | None = None
    category: str | None = None  # The source's own label: NlmCategory or sec-type.
    path: Sequence[str] = ()  # The headings from the outermost section down to this one.


class Qualifier(NamedTuple):
    qualifier_ui: str | None
    name: str
    is_major: bool


class Heading(NamedTuple):
    descriptor_ui: str | None  # Or the URI of a concept in another vocabulary.
    name: str | None
    is_major: bool = False
    qualifiers: Sequence[Qualifier] = ()


class ListedConcept(NamedTuple):
    """An entry of a MEDLINE record's list of substances, or of other supplementary concepts."""

    concept_ui: str | None
    name: str
    kind: str  # Chemical, Disease, Protocol, Organism and so on.


class Author(NamedTuple):
    last_name: str  # Or the name of a group.
    fore_name: str | None = None
    initials: str | None = None
    affiliations: Sequence[str] = ()


class Reference(NamedTuple):
    pmid: int | None = None
    pmcid: str | None = None
    doi: str | None = None
    title: str | None = None
    citation: str | None = None


class Record(NamedTuple):
    """One article as one source describes it."""

    source_kind: SourceKind
    sections: Sequence[Section]
    pmid: int | None = None
    pmcid: str | None = None
    doi: str | None = None
    own_id: str | None = None
    version: int = 1
    revised_on: str | None = None  # YYYY-MM-DD
    year: int | None = None
    journal: str | None = None
    journal_id: str | None = None
    indexing_method: str | None = None
    headings: Sequence[Heading] = ()
    authors: Sequence[Author] = ()
    publication_types: Sequence[str] = ()
    reference_list: Sequence[Reference] = ()
    # For each marker in the paragraphs, in reading order, its places in reference_list (from 1).
    markers: Sequence[Sequence[int]] = ()
    concepts: Sequence[ListedConcept] = ()
    keywords: Sequence[str] = ()  # The authors' own.


class Deletion(NamedTuple):
    pmid: int
    version: int


class Term(NamedTuple):
    term: str
    is_synonym: bool  # False for the name of a narrower or related concept under the heading.
    is_permuted: bool


class AllowedQualifier(NamedTuple):
    qualifier_ui: str
    name: str
    abbreviation: str | None


class Descriptor(NamedTuple):
    descriptor_ui: str
    name: str
    descriptor_class: int
    scope_note: str | None
    edition: int | None
    tree_numbers: Sequence[str]
    terms: Sequence[Term]
    has_details: bool = True  # False if the file gives only ids and names.
    allowed_qualifiers: Sequence[AllowedQualifier] = ()


class MeshQualifier(NamedTuple):
    qualifier_ui: str
    name: str
    abbreviation: str | None
    scope_note: str | None
    edition: int | None
    tree_numbers: Sequence[str]


class Link(NamedTuple):
    relation: Literal["parent", "related", "mapped_to"]
    related_id: str


class Translation(NamedTuple):
    language: str
    label: str
    is_preferred: bool


class Concept(NamedTuple):
    """An entry of a thesaurus other than the MeSH descriptors."""

    source: str
    concept_id: str
    name: str
    terms: Sequence[Term]
    links: Sequence[Link]
    notation: str | None = None
    scope_note: str | None = None
    is_current: bool = True
    replaced_by: str | None = None
    translations: Sequence[Translation] = ()


class Rejection(NamedTuple):
    """A part of a file that could not be used, while the rest could."""

    locator: str | None
    reason: str


class Notice(NamedTuple):
    """Something that was passed over on purpose. It is logged, and not stored."""

    text: str


def tidy(text: str | None) -> str:
    """Collapse white space, compose accents, and drop control codes and false citation markers."""
    if not text:
        return ""
    if not text.isprintable() or _find_two_spaces(text):
        text = " ".join(text.split())
        if not text.isprintable():
            text = " ".join(_NOT_TEXT.sub("", text).split())
    return text.strip() if text.isascii() else unicodedata.normalize("NFC", text).strip()


def plain_sections(title: str | None, abstract: str | None) -> list[Section]:
    """The sections of a text that has no markup. Blank lines separate paragraphs."""
    parts = re.split(r"\n\s*\n", abstract) if abstract and "\n" in abstract else [abstract]
    paragraphs = [*filter(None, map(tidy, parts))]
    sections = [Section("title", [title])] if (title := tidy(title)) else []
    return [*sections, Section("abstract", paragraphs)] if paragraphs else sections
