"""Suggestions that another system wrote to a file."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from citemesh.errors import InputError
from citemesh.readers.fields import parse_heading
from citemesh.readers.format import ReadOptions
from citemesh.readers.identifiers import parse_doi, parse_pmid
from citemesh.readers.tables import read_table
from citemesh.readers.text import head_text, lines_of
from citemesh.store import sql_files
from citemesh.store.database import Database

_OWN_ID_KEYS = ("id", "doc_id", "document_id")
_ID_KEYS = ("pmid", "doi", *_OWN_ID_KEYS)
_LIST_KEYS = ("headings", "labels", "results", "mesh")
_HEADING_KEYS = ("ui", "descriptor_ui", "uri", "name", "heading", "label")
_SCHEMA = {
    "entry_no": pl.Int64,
    "pmid": pl.Int64,
    "doi": pl.String,
    "id": pl.String,
    "id_as_pmid": pl.Int64,
    "descriptor_ui": pl.String,
    "name": pl.String,
}
_SHAPES = (
    "give JSON or a table with `pmid` or `id`, and `headings` or `ui`, "
    "as `citemesh predict` writes them"
)


def read_predictions(warehouse: Database, path: Path) -> pl.DataFrame:
    """doc_id and descriptor_ui, which is null for a document that got no heading.

    Documents that the warehouse lacks are left out. An unknown heading stands for itself.
    """
    rows = [
        (number, *pair)
        for number, entry in enumerate(_entries(path))
        for pair in _pairs(entry, path)
    ]
    with warehouse.lend(given_predictions=pl.DataFrame(rows, _SCHEMA, orient="row")):
        return warehouse.frame(sql_files.script("collecting/resolved_predictions"))


def _entries(path: Path) -> list[Any]:
    with path.open("rb") as stream:
        head = head_text(stream.read(1000)).lstrip()
        if re.match(r"\d+\|[^|]+\|[CD]\d", head):
            raise InputError(f"{path} is MTI's output; ingest it, and compare with the word `mti`")
        if head.startswith(("{", "[")):
            stream.seek(0)
            try:
                return _json_entries(list(lines_of(stream)))
            except ValueError as error:
                raise InputError(f"{path} cannot be read ({error}); {_SHAPES}") from None
    table = read_table(path, ReadOptions())
    if table is None:
        raise InputError(f"{path} is not a file of predictions; {_SHAPES}")
    return [dict(zip(table.header, cells, strict=True)) for _, cells in table.rows]


def _json_entries(lines: list[str]) -> list[Any]:
    try:
        whole = json.loads("".join(lines))
    except json.JSONDecodeError:
        return [json.loads(line) for line in lines if line.strip()]
    return whole if isinstance(whole, list) else whole.get("documents", [whole])


def _pairs(entry: Any, path: Path) -> Iterator[tuple[Any, ...]]:
    fields = _lower_keys(entry) if isinstance(entry, dict) else {}
    if fields.keys().isdisjoint(_ID_KEYS) or fields.keys().isdisjoint(_LIST_KEYS + _HEADING_KEYS):
        raise InputError(f"{path} is not a file of predictions; {_SHAPES}")
    pmid, doi = (str(fields.get(key) or "") for key in ("pmid", "doi"))
    own_id = str(_first(fields, _OWN_ID_KEYS) or "").strip()
    # Beside an empty `pmid`, a number under `id` is the user's own and no PMID.
    id_as_pmid = None if "pmid" in fields else parse_pmid(own_id)
    identity = (parse_pmid(pmid), parse_doi(doi or own_id), own_id, id_as_pmid)
    listed = _first(fields, _LIST_KEYS) or [fields]
    yield *identity, None, None
    for item in re.split("[;|]", listed) if isinstance(listed, str) else listed:
        text = _first(_lower_keys(item), _HEADING_KEYS) if isinstance(item, dict) else item
        if text := str(text or "").strip("<> "):
            heading = parse_heading(text)
            yield *identity, heading.descriptor_ui, heading.name


def _lower_keys(fields: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in fields.items()}


def _first(fields: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if fields.get(key)), None)
