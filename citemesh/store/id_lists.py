"""Lists of PMIDs, PMCIDs and DOIs, as people type and export them."""

import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from citemesh.readers.identifiers import parse_doi, parse_pmcid, parse_pmid
from citemesh.readers.sources import explained_damage
from citemesh.readers.text import decoded
from citemesh.runtime.errors import InputError
from citemesh.store.articles import Article

_LABEL = re.compile(r"\b(?:pmid|pmcid|doi)\b(?::\s*|\s+|$)", re.IGNORECASE)
# A DOI may hold commas and semicolons, so within one they separate only before another id.
_ENTRY = re.compile(r"[^\s,;]*10\.\d+/\S+?(?=[,;]*(?:\s|$)|[,;]\W?(?:10\.\d+/|http))|[^\s,;]+")
_ID_COLUMNS = {"pmid": "pmid", "pubmedid": "pmid", "pmcid": "pmcid", "doi": "doi"}
_HEADER_LINES = 5


def parse_ids(texts: Iterable[str | int]) -> list[Article]:
    entries = (entry for text in texts for entry in _ENTRY.findall(_LABEL.sub("", str(text))))
    return [_article(bare) for entry in entries if (bare := entry.strip("\"'"))]


def read_ids(path: Path) -> list[Article]:
    """A bare list, or a table with a column of ids, such as PubMed's CSV export."""
    content = path.expanduser().read_bytes()
    try:
        with explained_damage():
            lines = decoded(content).splitlines()
        for start, line in enumerate(lines[:_HEADER_LINES]):
            delimiter = max(",;\t", key=line.count)
            names = (re.sub(r"[\W_]", "", name).lower() for name in line.split(delimiter))
            if not _ID_COLUMNS.keys().isdisjoint(names):
                return list(_table_ids(csv.reader(lines[start:], delimiter=delimiter)))
        return parse_ids(lines)
    except (InputError, csv.Error) as error:
        raise InputError(
            f"{path}: {error}, or load the file with `citemesh ingest` and use --where"
        ) from None


def _table_ids(rows: Iterator[list[str]]) -> Iterator[Article]:
    header = [_ID_COLUMNS.get(re.sub(r"[\W_]", "", name).lower()) for name in next(rows)]
    for row in rows:
        cells = dict(zip(header, row, strict=False))
        article = Article(
            parse_pmid(cells.get("pmid")),
            parse_pmcid(cells.get("pmcid")),
            parse_doi(cells.get("doi")),
        )
        if any(article):
            yield article
        else:  # An empty row, or ids under the wrong name.
            yield from parse_ids(text for name, text in cells.items() if name)


def _article(text: str) -> Article:
    if doi := parse_doi(text):
        return Article(doi=doi)
    if "pmc" in text.lower() and (pmcid := parse_pmcid(text)):
        return Article(pmcid=pmcid)
    if pmid := parse_pmid(text):
        return Article(pmid)
    raise InputError(f"{text[:40]!r} is not a PMID, PMCID or DOI; give a search with --query")
