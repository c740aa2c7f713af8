"""Suggestions that another system wrote to a file."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from citemesh.readers.fields import build_record
from citemesh.readers.format import ReadOptions
from citemesh.readers.identifiers import parse_pmid
from citemesh.readers.table_files import read_table
from citemesh.readers.text import head_text, lines_of
from citemesh.runtime.errors import InputError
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
    "give JSON or a table with `pmid` or `doi`, and `headings` or `ui`, "
    "as `citemesh predict` writes them"
)


def read_predictions(warehouse: Database, path: Path) -> pl.DataFrame:
    """doc_id and descriptor_ui, which is null for a document that got no heading.

    Documents that the warehouse lacks are left out. An unknown heading stands for itself.
    """
    rows = []
    for number, (place, entry) in enumerate(_entries(path).items()):
        fields = _lower_keys(entry) if isinstance(entry, dict) else {}
        if any(map(fields.keys().isdisjoint, (_ID_KEYS, _LIST_KEYS + _HEADING_KEYS))):
            raise InputError(f"{path} is not a file of predictions; {_SHAPES}")
        try:
            rows += [(number, *pair) for pair in _pairs(fields)]
        except InputError as error:
            raise InputError(f"{path}: {place}: {error}") from None
    with warehouse.registered(given_predictions=pl.DataFrame(rows, _SCHEMA, orient="row")):
        return warehouse.frame(sql_files.script("evaluation/resolved_predictions"))


def _entries(path: Path) -> dict[str, Any]:
    """By their place in the file."""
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
    return {f"row {no}": dict(zip(table.header, cells, strict=True)) for no, cells in table.rows}


def _json_entries(lines: list[str]) -> dict[str, Any]:
    try:
        whole = json.loads("".join(lines))
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":  # Which JSON Lines have after their first line.
            raise
        return dict(_json_lines(lines))
    listed = whole if isinstance(whole, list) else whole.get("documents", [whole])
    return {f"entry {number}": entry for number, entry in enumerate(listed or [], 1)}


def _json_lines(lines: list[str]) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield f"line {number}", json.loads(line)
        except json.JSONDecodeError as error:
            raise ValueError(f"{error.msg}: line {number} column {error.colno}") from None


def _pairs(fields: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    listed = _first(fields, _LIST_KEYS) or [fields]
    if isinstance(listed, list):
        listed = [
            _first(_lower_keys(item), _HEADING_KEYS) if isinstance(item, dict) else item
            for item in listed
        ]
    given = {"pmid": fields.get("pmid"), "id": _first(fields, _OWN_ID_KEYS), "mesh": listed}
    given["doi"] = fields.get("doi") or given["id"]
    record = build_record({field: [value] for field, value in given.items()}, with_labels=True)
    # Beside an empty `pmid`, a number under `id` is the user's own and no PMID.
    id_as_pmid = None if "pmid" in fields else parse_pmid(record.own_id or "")
    identity = (record.pmid, record.doi, record.own_id, id_as_pmid)
    if not any(identity) and record.headings:
        raise InputError("headings have no `pmid`, `doi` or `id` beside them; fill one in")
    yield *identity, None, None
    for heading in record.headings:
        yield *identity, heading.descriptor_ui, heading.name


def _lower_keys(fields: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in fields.items()}


def _first(fields: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if fields.get(key)), None)
