"""The articles that a searcher names: by identifier, in files, or as texts."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from citemesh.readers.batches import to_batch
from citemesh.readers.format import ReadOptions
from citemesh.readers.items import Record
from citemesh.runtime.errors import InputError
from citemesh.runtime.progress import silent
from citemesh.store import sql_files
from citemesh.store.articles import Article
from citemesh.store.database import Database
from citemesh.store.id_lists import parse_ids, read_ids

MAX_ARTICLES = 10_000
_FIELDS = ["pmid", "pmcid", "doi", "own_id", "year", "journal", "sections", "headings"]

type Reference = str | int | os.PathLike[str]
type _Entry = tuple[Article, dict[str, Any]]  # With the `_FIELDS` of its record.


class Topic(NamedTuple):
    ui: str
    name: str
    is_major: bool  # The heading, or one of its qualifiers.
    qualifiers: tuple[str, ...] = ()  # A star marks a major one.


@dataclass(frozen=True)
class GivenArticle:
    id: str
    doc_id: int | None = None  # None if the warehouse does not hold it.
    pmid: int | None = None
    doi: str | None = None
    title: str | None = None
    abstract: str | None = None
    year: int | None = None
    journal: str | None = None
    headings: Sequence[Mapping[str, Any]] = ()

    @property
    def is_known(self) -> bool:
        return bool(self.title or self.abstract or self.headings)

    def topics(self) -> list[Topic]:
        """Each heading once, though a record may give it once for each qualifier."""
        found: dict[str, Topic] = {}
        for heading in self.headings:
            ui, given = heading["descriptor_ui"], heading["qualifiers"]
            earlier = found.get(ui, Topic(ui, heading["name"], False))
            qualifiers = ["*" * one["is_major"] + one["name"] for one in given]
            found[ui] = earlier._replace(
                is_major=any(one["is_major"] for one in [heading, *given]) or earlier.is_major,
                qualifiers=tuple(dict.fromkeys([*earlier.qualifiers, *qualifiers])),
            )
        return [*found.values()]


def given_articles(
    warehouse: Database, given: Iterable[Reference | Record], options: ReadOptions
) -> list[GivenArticle]:
    """Each article once, in order. What the warehouse lacks of it comes from the user's file."""
    read = (found for entry in given for found in _read(warehouse, entry, options))
    entries = [*islice(read, MAX_ARTICLES + 1)]
    if len(entries) > MAX_ARTICLES:
        raise InputError(f"there are over {MAX_ARTICLES:,} articles; give fewer at a time")
    if not entries:
        raise InputError("there are no articles; give PMIDs, PMCIDs, DOIs or a file of them")
    articles, records = zip(*entries, strict=True)
    table = pa.Table.from_pylist(records, _as_table(Record("other", ())).schema)
    own = warehouse.arrow(
        sql_files.script("searching/given_records"),
        incoming_record=table.append_column("row_no", pa.array(range(len(table)))),
    ).to_pylist()
    doc_ids = _located(warehouse, articles)
    stored = stored_articles(warehouse, [doc_id for doc_id in doc_ids if doc_id is not None])
    distinct: dict[object, GivenArticle] = {}
    for number, (fields, article, doc_id) in enumerate(zip(own, articles, doc_ids, strict=True), 1):
        found = GivenArticle(**fields | {"id": fields["id"] or f"text {number}"})
        if doc_id is not None:
            lacking = {name for name in fields if not getattr(stored[doc_id], name)}
            found = replace(stored[doc_id], **{name: fields[name] for name in lacking})
        distinct.setdefault(doc_id or (article if any(article) else str(number)), found)
    if not any(article.is_known for article in distinct.values()):
        raise InputError(absence([article.id for article in distinct.values()]))
    return [*distinct.values()]


def stored_articles(warehouse: Database, doc_ids: Iterable[int]) -> dict[int, GivenArticle]:
    rows = warehouse.arrow(
        sql_files.script("searching/given_documents"),
        selected_documents=np.fromiter(set(doc_ids), np.int64),
    )
    return {row["doc_id"]: GivenArticle(**row) for row in rows.to_pylist()}


def absence(ids: Sequence[str]) -> str:
    return (
        f"not in the warehouse: {some_of(ids)}; get records with `citemesh fetch pubmed`, "
        "or give a file that holds them"
    )


def some_of(ids: Sequence[str], most: int = 10) -> str:
    return ", ".join(ids[:most]) + (f" and {len(ids) - most:,} more" if len(ids) > most else "")


def _located(warehouse: Database, articles: Sequence[Article]) -> list[int | None]:
    types = (pa.int64(), pa.string(), pa.string(), pa.int64())
    columns = map(pa.array, zip(*articles, strict=True), types, strict=True)
    table = pa.table([*columns], Article._fields)
    table = table.append_column("row_no", pa.array(range(len(table))))
    found = warehouse.arrow(sql_files.script("fetch/locate_articles"), articles=table)
    return found["doc_id"].to_pylist()


def _read(warehouse: Database, entry: Reference | Record, options: ReadOptions) -> Iterator[_Entry]:
    if isinstance(entry, Record):
        yield from _entries(_as_table(entry))
    elif isinstance(entry, os.PathLike) or os.path.exists(os.path.expanduser(str(entry))):  # noqa: PTH110, PTH111
        yield from _read_file(Path(str(entry)), options)
    else:
        yield from map(_bare, _named(warehouse, str(entry)))


def _read_file(path: Path, options: ReadOptions) -> Iterator[_Entry]:
    from citemesh.readers.sources import find_sources
    from citemesh.readers.units import read_units
    from citemesh.workflows.predict import record_tables

    has_records = False
    try:
        for table in record_tables(read_units(find_sources([path]), options, silent)):
            has_records = True
            yield from _entries(table)
    except InputError as fault:
        if has_records or not path.expanduser().is_file():
            raise
        try:  # A bare list of identifiers holds no records.
            yield from map(_bare, read_ids(path))
        except InputError:
            raise fault from None


def _named(warehouse: Database, text: str) -> list[Article]:
    try:
        return parse_ids([text])
    except InputError:
        query = "select doc_id from documents where $1 in (own_id, doc_id::varchar) order by all"
        if found := warehouse.rows(query, [text.strip()]):
            return [Article(doc_id=doc_id) for (doc_id,) in found]
        raise InputError(
            f"{text[:60]!r} is neither a file nor a PMID, PMCID, DOI or id in the warehouse; "
            "check its spelling"
        ) from None


def _entries(records: pa.Table) -> Iterator[_Entry]:
    for record in records.select(_FIELDS).to_pylist():
        yield Article(record["pmid"], record["pmcid"], record["doi"]), record


def _bare(article: Article) -> _Entry:
    return article, article._asdict() | {"sections": [], "headings": []}


def _as_table(record: Record) -> pa.Table:
    return to_batch([(0, record)])["record"].select(_FIELDS)
