"""JATS and NLM full text, as PMC, Europe PMC and publishers give it: one article or a set."""

from collections.abc import Iterator
from typing import IO

from citemesh.readers.format import Chunk, Context, Format
from citemesh.readers.identifiers import parse_doi, parse_pmcid, parse_pmid, parse_year
from citemesh.readers.items import Record, Rejection
from citemesh.readers.jats import english
from citemesh.readers.jats.authors import read_authors
from citemesh.readers.jats.entities import with_numbered_entities
from citemesh.readers.jats.references import Bibliography
from citemesh.readers.jats.text import RunningText
from citemesh.readers.markup import Element, children, parse_xml, root_tag, split_xml, text_of
from citemesh.readers.text import head_text
from citemesh.runtime.errors import InputError

_SETS = dict.fromkeys(("pmc-articleset", "articles", "article-set"), "article")
_NOT_PUBLICATION = {"pmc-release", "nihms-submitted", "epreprint", "ecorrected", "update"}


def recognises(head: bytes, context: Context) -> bool:
    root = root_tag(head)
    return root == "pmc-articleset" or (
        root in {"article", "OAI-PMH", *_SETS}
        and (b"<front" in head or "<front" in head_text(head))
    )


def split(stream: IO[bytes], context: Context) -> Iterator[Chunk]:
    return split_xml(stream, _SETS)


def parse(chunk: Chunk, context: Context) -> Iterator[Record | Rejection]:
    try:
        root = parse_xml(chunk)
    except InputError:  # Few articles use the DTD's entities, and looking for them takes time.
        root = parse_xml(chunk._replace(content=with_numbered_entities(chunk.content)))
    if _local_name(root) == "article":
        yield _record(root)
        return
    for element in root.iterfind(".//{*}metadata/*") if _local_name(root) == "OAI-PMH" else root:
        try:
            yield _record(element)
        except InputError as error:
            yield Rejection(f"line {chunk.first_line + element.sourceline - 1}", str(error))


def _local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _record(article: Element) -> Record:
    if article.tag != "article" and _local_name(article) == "article":  # As OAI-PMH serves it.
        for element in article.iter(article.tag.removesuffix("article") + "*"):
            element.tag = _local_name(element)
    parts = children(article)  # Sub-articles, such as reviews and replies, are other works.
    front = children(parts.get("front"))
    meta = front.get("article-meta")
    if meta is None:
        said = f" ({text_of(article)[:100]})" if article.tag != "article" else ""
        cure = "download the article again" if said else "give the article with its front matter"
        raise InputError(f"<{article.tag}>{said} has no <article-meta>; {cure}")
    ids: dict[str, str] = {}
    for entry in meta.iterchildren("article-id"):
        if entry.get("specific-use") != "version":
            ids.setdefault(entry.get("pub-id-type", "").lower(), entry.text)
    bibliography = Bibliography([parts[name] for name in ("body", "back") if name in parts])
    text = _running_text(article, parts, meta, bibliography)
    journal: Element = front.get("journal-meta", meta)
    return Record(
        source_kind="jats",
        sections=text.sections,
        pmid=parse_pmid(ids.get("pmid")),
        pmcid=parse_pmcid(ids.get("pmcid") or ids.get("pmc") or ids.get("pmcid-ver")),
        doi=parse_doi(ids.get("doi")),
        year=_year(meta),
        journal=text_of(next(journal.iter("journal-title"), None)) or None,
        journal_id=text_of(journal.find("journal-id[@journal-id-type='nlm-journal-id']")) or None,
        authors=read_authors(meta),
        reference_list=bibliography.references,
        markers=text.markers,
    )


def _running_text(
    article: Element, parts: dict[str, Element], meta: Element, bibliography: Bibliography
) -> RunningText:
    text = RunningText(bibliography)
    # A translation of the whole article may have the only English title and abstract.
    fronts = [meta, *article.iterfind("sub-article[@article-type='translation']/front-stub")]
    text.read_title(english.title_parts(fronts))
    abstracts = english.abstracts(fronts)
    for abstract in abstracts[:1]:
        text.read(abstract, "abstract")
    if "body" not in parts:
        return text
    text.read(parts["body"], "body")
    for element in parts.get("back", ()):
        text.read(element, "body", only_citing=element.tag not in ("app-group", "sec"))
    floats = [parts[name] for name in ("floats-group", "floats-wrap") if name in parts]
    for element in floats + abstracts[1:]:
        text.read(element, "body")
    return text


def _year(meta: Element) -> int | None:
    """The year of first publication."""
    years = (
        parse_year(date.findtext("year") or date.get("iso-8601-date") or text_of(date))
        for date in meta.iterchildren("pub-date")
        if date.get("pub-type", date.get("date-type")) not in _NOT_PUBLICATION
    )
    return min(filter(None, years), default=None)


FORMAT = Format("JATS", recognises, parse, split)
