"""PubMed XML: baseline, update and efetch files, under old and new DTDs."""

import datetime
from collections.abc import Iterator
from functools import lru_cache
from typing import IO

from citemesh.readers.cleaning import is_placeholder
from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.identifiers import parse_doi, parse_pmcid, parse_pmid, parse_year
from citemesh.readers.items import (
    Author,
    Deletion,
    Heading,
    ListedConcept,
    Qualifier,
    Record,
    Reference,
    Rejection,
    Section,
    tidy,
)
from citemesh.readers.markup import Element, children, parse_xml, root_tag, split_xml, text_of

_RECORD_TAGS = {"PubmedArticleSet": "PubmedArticle", "MedlineCitationSet": "MedlineCitation"}
_ARTICLE_TAGS = {"PubmedArticle", "PubmedBookArticle", "MedlineCitation"}

Fields = dict[str, Element]


def recognises(head: bytes, context: Context) -> bool:
    return root_tag(head) in {*_RECORD_TAGS, *_ARTICLE_TAGS, "PubmedBookArticleSet"}


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    return split_xml(stream, _RECORD_TAGS)


def parse(chunk: Chunk, context: Context) -> Iterator[Record | Deletion | Rejection]:
    root = parse_xml(chunk)
    for element in [root] if root.tag in _ARTICLE_TAGS else root:
        if element.tag in ("DeleteCitation", "DeleteDocument"):
            for entry in element:
                if pmid := parse_pmid(entry.text):
                    yield Deletion(pmid, _version(entry))
        elif element.tag in _ARTICLE_TAGS and (record := _record(element)):
            yield record
        else:
            line = chunk.first_line + element.sourceline - 1
            yield Rejection(f"line {line}", f"<{element.tag}> is not a record with a PMID")


def _record(element: Element) -> Record | None:
    outer = {element.tag: element} if element.tag == "MedlineCitation" else children(element)
    main: Element = outer.get("MedlineCitation", outer.get("BookDocument"))
    citation = children(main)
    pmid = parse_pmid(text_of(citation.get("PMID")))
    if pmid is None:
        return None
    is_book = "BookDocument" in outer
    # A book chapter holds directly what an article keeps in Article and PubmedData.
    article = citation if is_book else children(citation.get("Article"))
    data = main if is_book else outer.get("PubmedData", ())
    venue = children(article.get("Book" if is_book else "Journal"))
    published = (venue if is_book else children(venue.get("JournalIssue"))).get("PubDate")
    journal = children(citation.get("MedlineJournalInfo"))
    own_ids = _ids(children(data).get("ArticleIdList", ()))
    return Record(
        source_kind="medline",
        sections=_sections(main, article, venue),
        pmid=pmid,
        pmcid=parse_pmcid(own_ids.get("pmc")),
        doi=parse_doi(own_ids.get("doi")) or _located_doi(citation),
        version=_version(citation["PMID"]),
        revised_on=_date(citation.get("DateRevised")) or _date(citation.get("DateCompleted")),
        year=None if published is None else _year(published),
        journal=text_of(venue.get("Title", journal.get("MedlineTA"))) or None,
        journal_id=text_of(journal.get("NlmUniqueID")) or None,
        indexing_method=main.get("IndexingMethod"),
        headings=_headings(citation["MeshHeadingList"]) if "MeshHeadingList" in citation else (),
        authors=_authors(article),
        publication_types=[text_of(entry) for entry in article.get("PublicationTypeList", ())],
        reference_list=_references(data, citation),
        concepts=_concepts(citation),
        keywords=_keywords(main) if "KeywordList" in citation else (),
    )


def _version(pmid: Element) -> int:
    version = pmid.get("Version", "")
    return int(version) if version.isdecimal() else 1


def _year(date: Element) -> int | None:
    first = parse_year(date[0].text) if len(date) else None  # Quicker, and nearly always there.
    return first or parse_year(" ".join(date.itertext()))


def _date(element: Element | None) -> str | None:
    try:
        year, month, day = (int(part.text) for part in (() if element is None else element))
        return datetime.date(year, month, day).isoformat()
    except TypeError, ValueError:
        return None


def _ids(id_list: Element) -> dict[str, str]:
    return {entry.get("IdType", "pubmed"): entry.text for entry in id_list}


def _located_doi(citation: Fields) -> str | None:
    if "Article" in citation:
        for location in citation["Article"].iterchildren("ELocationID"):
            if location.get("EIdType") == "doi" and location.get("ValidYN") != "N":
                return parse_doi(location.text)
    return None


def _sections(main: Element, article: Fields, venue: Fields) -> list[Section]:
    title = text_of(article.get("ArticleTitle"))
    if not title or is_placeholder(title):
        title = text_of(article.get("VernacularTitle")) or text_of(venue.get("BookTitle"))
    sections = [Section("title", [title])] if title else []
    abstract = article.get("Abstract")
    if abstract is None:
        others = main.iterchildren("OtherAbstract")
        abstract = next((other for other in others if other.get("Language", "eng") == "eng"), ())
    for part in abstract:
        if part.tag == "AbstractText" and (text := text_of(part)):
            label = tidy(part.get("Label")) or None
            sections.append(Section("abstract", [text], label, part.get("NlmCategory")))
    return sections


def _headings(heading_list: Element) -> list[Heading]:
    """A third of a file's elements are here, so one flat pass reads them."""
    entries: list[list[Qualifier]] = []
    for element in heading_list.iter("DescriptorName", "QualifierName"):
        entry = _named(element.get("UI"), element.text, element.get("MajorTopicYN"))
        if element.tag == "DescriptorName":
            entries.append([entry])
        elif entries:
            entries[-1].append(entry)
    return [_heading(*heading) for heading in entries]


@lru_cache(maxsize=1 << 16)
def _named(ui: str | None, name: str | None, flag: str | None) -> Qualifier:
    return Qualifier(ui, tidy(name), flag == "Y")


@lru_cache(maxsize=1 << 16)
def _heading(descriptor: Qualifier, *listed: Qualifier) -> Heading:
    ui, name, is_major = descriptor
    qualifiers: dict[str, Qualifier] = {}
    for qualifier in listed:  # One may be listed twice, and flagged only once.
        if qualifier.is_major or qualifier.name not in qualifiers:
            qualifiers[qualifier.name] = qualifier
        is_major |= qualifier.is_major
    return Heading(ui, name, is_major, tuple(qualifiers.values()))


def _concepts(citation: Fields) -> list[ListedConcept]:
    return [
        _concept(entry.get("UI"), entry.text, entry.get("Type"))
        for tag in ("ChemicalList", "SupplMeshList")
        if tag in citation
        for entry in citation[tag].iter("NameOfSubstance", "SupplMeshName")
        if entry.text
    ]


@lru_cache(maxsize=1 << 16)
def _concept(ui: str | None, name: str, kind: str | None) -> ListedConcept:
    return ListedConcept(ui, tidy(name), kind or "Chemical")


def _keywords(main: Element) -> list[str]:
    """Lists with another owner, such as NASA, are that body's own indexing."""
    lists = (entry for entry in main.iterchildren("KeywordList") if entry.get("Owner") == "NOTNLM")
    return [text for entries in lists for entry in entries if (text := text_of(entry))]


def _authors(article: Fields) -> list[Author]:
    authors = []
    for element in article.get("AuthorList", ()):
        last_name = fore_name = initials = None
        affiliations = []
        for entry in element:
            tag = entry.tag
            if tag == "LastName" or tag == "CollectiveName":
                last_name = text_of(entry)
            elif tag == "ForeName":
                fore_name = entry.text
            elif tag == "Initials":
                initials = entry.text
            elif tag == "AffiliationInfo" or tag == "Affiliation":
                affiliations += [text_of(place) for place in entry.iter("Affiliation")]
        if last_name and element.get("ValidYN") != "N":
            authors.append(Author(last_name, fore_name, initials, affiliations))
    if authors and "Affiliation" in article:  # Old files give only the first author's, up here.
        authors[0] = authors[0]._replace(affiliations=[text_of(article["Affiliation"])])
    return authors


def _reference(element: Element) -> Reference:
    citation = pmid = pmcid = doi = None
    for field in element:
        if field.tag == "Citation":
            citation = text_of(field) or None
        elif field.tag == "ArticleIdList":
            for entry in field:
                kind = entry.get("IdType", "pubmed")
                if kind == "pubmed":
                    pmid = parse_pmid(entry.text)
                elif kind == "doi":
                    doi = parse_doi(entry.text)
                elif kind in ("pmc", "pmcid"):
                    pmcid = parse_pmcid(entry.text) or pmcid
    return Reference(pmid, pmcid, doi, None, citation)


def _references(data: Element, citation: Fields) -> list[Reference]:
    references = [_reference(entry) for entry in data.iter("Reference")] if len(data) else []
    listed = {reference.pmid for reference in references if reference.pmid}
    for link in citation.get("CommentsCorrectionsList", ()):
        if link.get("RefType") == "Cites":
            fields = children(link)
            pmid = parse_pmid(text_of(fields.get("PMID")))
            if pmid not in listed:
                references.append(Reference(pmid, citation=text_of(fields.get("RefSource"))))
    return references


FORMAT = Format("PubMed XML", recognises, parse, split)
