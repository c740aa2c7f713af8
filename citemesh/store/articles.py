"""The articles in a warehouse, as a fetch needs to know them. Each call opens the file briefly."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from citemesh.store import sql_files, warehouse_file
from citemesh.store.selection import select_documents


class Article(NamedTuple):
    """An article by whichever of its identifiers are known. It need not be in the warehouse."""

    pmid: int | None = None
    pmcid: str | None = None
    doi: str | None = None
    doc_id: int | None = None

    @property
    def name(self) -> str:
        return str(self.pmid or self.pmcid or self.doi or f"document {self.doc_id}")


class Located(NamedTuple):
    """An article's identifiers, completed from the warehouse. Without `doc_id` it is not there."""

    pmid: int | None
    pmcid: str | None
    doi: str | None
    doc_id: int | None = None
    has_medline: bool = False
    has_jats: bool = False
    has_body: bool = False

    @property
    def article(self) -> Article:
        return Article(*self[:4])


_ARTICLES = pa.struct(
    {"pmid": pa.int64(), "pmcid": pa.string(), "doi": pa.string(), "doc_id": pa.int64()}
)


def check_usable(path: Path) -> None:
    """Refuse a foreign, newer or locked file before anything is downloaded for it."""
    _rows(path, "select 1")


def locate(path: Path, articles: Sequence[Article]) -> list[Located]:
    """One entry for each article, in their order."""
    rows = _rows(path, sql_files.script("fetch/locate_articles"), articles)
    return [Located(*row) for row in rows] or [Located(*article[:3]) for article in articles]


def matching(path: Path, where: str) -> list[tuple[Article, bool]]:
    """The documents that meet a condition, and whether each came only by following citations."""
    with warehouse_file.reading(path) as database:
        doc_ids = select_documents(database, where, with_stubs=True)
        rows = database.rows(
            sql_files.script("fetch/selected_articles"), selected_documents=doc_ids
        )
    return [(Article(*row[:-1]), row[-1]) for row in rows]


def references(path: Path, doc_ids: Collection[int]) -> list[tuple[int, Article]]:
    rows = _rows(path, sql_files.script("fetch/references_of_articles"), _by_id(doc_ids))
    return [(citing_id, Article(*identifiers)) for citing_id, *identifiers in rows]


def citers(path: Path, doc_ids: Collection[int]) -> list[tuple[int, int]]:
    """Pairs of cited_id and citing_id."""
    return _rows(path, sql_files.script("fetch/citers_of_articles"), _by_id(doc_ids))


def mesh_editions(path: Path) -> set[int]:
    return {year for (year,) in _rows(path, "select distinct edition from mesh_descriptors")}


def loaded_file_names(path: Path) -> set[str]:
    rows = _rows(path, "select parse_filename(path) from loads where format is not null")
    return {name for (name,) in rows}


def set_origins(path: Path) -> dict[str, str]:
    return dict(_rows(path, "select distinct name, chosen_by from set_members order by name"))


def set_parts(path: Path, name: str) -> dict[str, int]:
    """How many members of a set came from each origin."""
    query = "select chosen_by, count(*) from set_members where name = ? group by chosen_by"
    return dict(_rows(path, query, parameters=[name]))


def set_members(path: Path, name: str) -> list[Article]:
    query = "select pmid, pmcid, doi, doc_id from set_members where name = ? order by all"
    return [Article(*row) for row in _rows(path, query, parameters=[name])]


def freeze_set(path: Path, name: str, chosen_by: str, articles: Sequence[Article]) -> None:
    with warehouse_file.writing(path) as database, database.registered(articles=_table(articles)):
        database.execute(sql_files.script("fetch/freeze_set"), [name, chosen_by])


def _rows(
    path: Path, query: str, articles: Sequence[Article] = (), parameters: Sequence[Any] = ()
) -> list[Any]:
    """No rows if there is no warehouse yet."""
    try:
        with warehouse_file.reading(path) as database:
            database.execute("create temp table articles as from given", given=_table(articles))
            return database.rows(query, parameters)
    except warehouse_file.NoWarehouseError:
        return []


def _by_id(doc_ids: Collection[int]) -> list[Article]:
    return [Article(doc_id=doc_id) for doc_id in doc_ids]


def _table(articles: Sequence[Article]) -> pa.Table:
    table = pa.Table.from_struct_array(pa.array(articles, _ARTICLES))
    return table.append_column("row_no", pa.array(range(len(articles)), pa.int64()))
